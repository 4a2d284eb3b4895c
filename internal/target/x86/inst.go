package x86

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// placeholders holds what may stand in braces in a row, for a value whose operand has kind k.
var placeholders = map[string]func(v *ir.Value, k ir.Kind) string{
	// The ending of a mnemonic for the operand's lanes; for integers, floats or masks of that size; for the result's.
	"T": func(_ *ir.Value, k ir.Kind) string { return suffix(k) },
	"I": func(_ *ir.Value, k ir.Kind) string { return intSuffix(k.Size()) },
	"F": func(_ *ir.Value, k ir.Kind) string { return floatSuffix(k.Size()) },
	"K": func(_ *ir.Value, k ir.Kind) string { return maskSuffix(k) },
	"R": func(v *ir.Value, _ ir.Kind) string { return suffix(v.Kind()) },

	"bits":   func(_ *ir.Value, k ir.Kind) string { return fmt.Sprint(k.Bits()) },
	"extend": func(_ *ir.Value, k ir.Kind) string { name, _ := extension(k); return name },
	// Of a load or store: the move of a whole register, and the ending and the width for its bytes.
	"move": func(v *ir.Value, _ ir.Kind) string { return wholeMove(v) },
	"B":    func(v *ir.Value, _ ir.Kind) string { return intSuffix(int(v.Imm)) },
	"w":    func(v *ir.Value, _ ir.Kind) string { return widthOf(int(v.Imm)) },
	// The width of the lanes that a widening reads.
	"h": func(v *ir.Value, k ir.Kind) string { return widthOf(v.Type.Lanes * k.Size()) },
}

func intSuffix(size int) string   { return []string{1: "B", 2: "W", 4: "D", 8: "Q"}[size] }
func floatSuffix(size int) string { return []string{4: "PS", 8: "PD"}[size] }
func maskSuffix(k ir.Kind) string { return intSuffix(8 / k.Size()) }

func suffix(k ir.Kind) string {
	if k.IsFloat() {
		return floatSuffix(k.Size())
	}
	return intSuffix(k.Size())
}

// widthOf returns the least operand width that holds some bytes.
func widthOf(bytes int) string { return []string{"x", "y", "v"}[bytes/32] }

func wholeMove(v *ir.Value) string {
	switch {
	case v.Streaming:
		return "VMOVNTDQ"
	case v.Aligned:
		return "VMOVDQA"
	}
	return "VMOVDQU"
}

// spell fills in the braces of a text for a value.
func spell(text string, v *ir.Value) string {
	k := machine.OperandKind(v)
	return machine.Spell(text, k, func(name string) string { return placeholders[name](v, k) })
}

func defineRow(row *machine.Row, v *ir.Value, _ int64) *ir.Inst {
	return inst(row.Cost, spell(row.Text, v))
}

// insts holds one Inst for each instKey, since the builder shares values by their Inst.
var insts sync.Map

// instKey holds the cost too, or else the kernel that was compiled first would set it.
type instKey struct {
	text, code string
	ir.Cost
}

// inst returns the instruction that a text without braces stands for.
func inst(c ir.Cost, text string) *ir.Inst { return intern(instKey{text, "", c}) }

// branch returns a test that holds under a condition code.
func branch(text, code string) *ir.Inst { return intern(instKey{text, code, scalar}) }

func intern(key instKey) *ir.Inst {
	shared, ok := insts.Load(key)
	if !ok {
		shared, _ = insts.LoadOrStore(key, parse(key))
	}
	return shared.(*ir.Inst)
}

var (
	mark      = regexp.MustCompile(`\?|!|=\d`)
	inMemory  = regexp.MustCompile(`(\d)\?`)
	overwrite = regexp.MustCompile(`=(\d)`)
	scratch   = regexp.MustCompile(`\b([qlxk])([tuv])\b`)

	scratchTypes = map[string]ir.Type{"q": {Kind: ir.I64}, "l": {Kind: ir.I64},
		"x": {Kind: ir.I64, Lanes: 1}, "k": {Kind: ir.M64, Lanes: 1}}
)

func parse(key instKey) *ir.Inst {
	made := &ir.Inst{Cost: key.Cost, Plain: strings.Contains(key.text, "@?"), Early: strings.Contains(key.text, "!")}
	if strings.Contains(key.text, "@") {
		made.Stores = key.Unit == ir.UnitStore || strings.HasSuffix(key.text, "@")
		made.Loads = !made.Stores
	}
	if key.code != "" {
		made.Jumps = [2]string{"J" + opposites[key.code], "J" + key.code}
	}
	for _, match := range scratch.FindAllStringSubmatch(key.text, -1) {
		if int(match[2][0]-'t') == len(made.Temps) {
			made.Temps = append(made.Temps, scratchTypes[match[1]])
		}
	}
	for text := range strings.SplitSeq(key.text, " | ") {
		argument := func(marked *regexp.Regexp) int {
			if match := marked.FindStringSubmatch(text); match != nil {
				return int(match[1][0] - '0')
			}
			return -1
		}
		form := ir.Form{Text: mark.ReplaceAllString(text, ""), Tied: argument(overwrite), Mem: argument(inMemory)}
		if made.Forms = append(made.Forms, form); strings.Contains(text, "v1?, v0?") {
			form.Text, form.Mem = strings.Replace(form.Text, "v1, v0", "v0, v1", 1), 0
			made.Forms = append(made.Forms, form)
		}
	}
	return made
}
