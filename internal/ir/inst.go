package ir

// Inst describes a machine instruction, or a short fixed sequence of them.
// The address of a load or store comes last among the arguments of its value:
// a base, and then an index if the value has a Scale.
type Inst struct {
	Cost
	Forms  []Form
	Loads  bool
	Stores bool
	Plain  bool   // a load of a whole register, which its user may absorb
	Temps  []Type // scratch registers
	Early  bool   // the result is written before the arguments have all been read; no form is tied
	// Jumps holds the branches taken when a test fails and when it holds.
	// A test yields no value, and is repeated where it is used.
	Jumps [2]string
}

// Form is one encoding of an Inst. The allocator picks the one that needs the
// fewest moves and loads.
type Form struct {
	Text string // in the target's own notation
	Tied int    // the argument whose register the result overwrites, or -1
	Mem  int    // the argument that may be in memory, or -1
}

// Cost is what an instruction asks of the machine.
type Cost struct {
	Unit  Unit
	Busy  float64 // cycles for which it keeps one of its units busy
	Delay float64 // cycles until its result is ready
}

// Takes returns the cost of an instruction that runs on u.
func (u Unit) Takes(busy, delay float64) Cost { return Cost{u, busy, delay} }

// Times returns the cost of n such instructions, each waiting for the last.
func (c Cost) Times(n float64) Cost { return Cost{c.Unit, c.Busy * n, c.Delay * n} }

// Unit is a class of execution ports.
type Unit uint8

// The units that the cost model tells apart.
const (
	UnitNone Unit = iota
	UnitScalar
	UnitLogic
	UnitAdd
	UnitMul
	UnitShuffle
	UnitDivide
	UnitLoad
	UnitStore
	NumUnits
)
