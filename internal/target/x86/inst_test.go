package x86

import (
	"reflect"
	"testing"

	"github.com/kerngen/kerngen/internal/ir"
)

// Otherwise a plan would depend on which kernel was compiled first.
func TestInstructionsAreSharedOnlyAtOneCost(t *testing.T) {
	const text = "VPOR v1, v0, vd"
	first := inst(blend, text)
	if inst(blend, text) != first || inst(load, text).Cost != load {
		t.Error("want one instruction for each text and cost")
	}
}

// A lost mark often costs only speed, which no comparison with the interpreter shows.
func TestMarks(t *testing.T) {
	form := func(text string, tied, mem int) ir.Form { return ir.Form{Text: text, Tied: tied, Mem: mem} }
	for text, want := range map[string]ir.Inst{
		"OP v1?, v0?, vd":         {Forms: []ir.Form{form("OP v1, v0, vd", -1, 1), form("OP v0, v1, vd", -1, 0)}},
		"A q1?, qd=0 | B 0+1, qd": {Forms: []ir.Form{form("A q1, qd", 0, 1), form("B 0+1, qd", -1, -1)}},
		"OP @?, vd":               {Forms: []ir.Form{form("OP @, vd", -1, -1)}, Loads: true, Plain: true},
		"OP v0, @":                {Forms: []ir.Form{form("OP v0, @", -1, -1)}, Stores: true},
		"A q0, lt; B lt, qu, qd!": {Forms: []ir.Form{form("A q0, lt; B lt, qu, qd", -1, -1)}, Early: true,
			Temps: []ir.Type{{Kind: ir.I64}, {Kind: ir.I64}}},
	} {
		if got := inst(ir.Cost{}, text); !reflect.DeepEqual(*got, want) {
			t.Errorf("%s: got %+v, want %+v", text, *got, want)
		}
	}
}
