package plan

// Options are the settings of one kernel: the flags of gen, overridden by the
// kernel's directive. The zero value leaves every choice to kerngen.
type Options struct {
	Name         string   // name=: the generated function
	Chains       int      // chains=
	Rows         int      // rows=
	Align        Align    // align=
	ISAs         []ISA    // isa=: the kinds of code to emit; all when empty
	Types        []string // types=: the instantiations of a generic kernel
	Exact        bool     // exact
	Reproducible bool     // reproducible
	AllVariants  bool     // variants=all
}
