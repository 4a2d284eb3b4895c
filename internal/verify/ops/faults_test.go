package ops

import (
	"flag"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/verify/overlay"
)

var plant = flag.Bool("plant", false, "run the cases with each planted fault; this needs AVX-512 and qemu-aarch64")

// plantedFaults are miscompiles: some text of a file under internal, and what replaces it.
// A failure must start with named, a regexp for the target, the operation and the kind.
var plantedFaults = []struct{ named, file, right, wrong string }{
	{"avx2: min uint16x", "target/x86/vector.go", "VPMIN{S|U}", "VPMINS"},
	{"avx2: subsat int8x", "target/x86/vector.go", "VPSUB{S|US}{T} v1?, v0,", "VPSUB{S|US}{T} v0?, v1,"},
	{"avx2: lesser .*float32x", "target/x86/vector.go", "VMIN{T} v1?, v0,", "VMIN{T} v1?, v0?,"},
	{"avx2: trunc float64x", "target/x86/vector.go", "VROUND{T} $11", "VROUND{T} $9"},
	{"avx2: convert to int32 float32x", "target/x86/vector.go", "VCVTTPS2DQ", "VCVTPS2DQ"},
	{"avx2: fma keeping .* float", "target/x86/vector.go", "*132{T} v1?, v2, vd=0", "*213{T} v1?, v2, vd=0"},
	{"avx2: suminto int8x", "target/x86/vector.go", `Args: "=1 0"`, `Args: "0 =1"`},
	{"avx2: le float32x", "target/x86/avx2.go", "ir.OpLe: 0x12", "ir.OpLe: 0x1a"},
	{"avx2: select int16x", "target/x86/avx2.go", "choosesBySign(1)", "choosesBySign(1, 2)"},
	{"avx2: max uint64:", "target/x86/scalar.go", "{LT|CS}", "LT"},
	{"avx2: neg int8:", "target/x86/scalar.go", `"NEGQ qd=0", Wraps: true`, `"NEGQ qd=0"`},
	{"avx2: .* x, 0x80000000 int64:", "target/x86/scalar.go", "int64(int32(v.Imm))", "int64(uint32(v.Imm))"},
	{"avx512: convert to float64 uint64x", "target/x86/avx512.go", "VCVT{|U}QQ2PD", "VCVTQQ2PD"},
	{"avx512: shr int16x", "target/x86/avx512.go", "VPSR{A|L}V{T}", "VPSRLV{T}"},
	{"avx512: .*andnot.* int32x", "target/x86/avx512.go", "ir.Eval(inner, 0xf0, 0xcc)", "ir.Eval(inner, 0xcc, 0xf0)"},
	{"avx512: any int8x", "target/x86/masks.go", `"KORTEST" + maskSuffix(mask.Kind())`, `"KORTESTD"`},
	{"avx512ext: compressstore .*int8x", "target/x86/masks.go", "BZHIQ q1, q0, qd", "BZHIL l1, l0, ld"},
	{"avx512ext: dotinto with uint8 int8x", "target/x86/avx512.go", `, Args: "0 2 1"`, ""},
	{"neon: lt uint32x", "target/neon/lanewise.go", "cm{gt|hi}", "cmgt"},
	{"neon: roundeven float32x", "target/neon/lanewise.go", `"frintn"`, `"frintz"`},
	{"neon: or negating .* int32x", "target/neon/lanewise.go", `Args: "1 0.0"`, `Args: "0.0 1"`},
	{"neon: select by a live mask .* int", "target/neon/lanewise.go", `text("bit", "d10")`, `text("bif", "d10")`},
	{"neon: sub of x and .* int64:", "target/neon/scalar.go", " && e.V.Op.Commutes()", ""},
	{"neon: narrowing of shr .* u?int32x", "target/neon/widening.go", "x.Args[1].Imm > k.Bits()", "false"},
	{"neondot: suminto int8x", "target/neon/widening.go", `prefixed(k, "dot")`, `"udot"`},
	{"avx2: mulhigh uint64x", "lower/expand.go", "high(middle)), high(other))", "high(middle)), other)"},
	{"avx2: leadingzeros uint32x", "lower/expand.go", "b.Op(ir.OpAndNot, x, b.OpImm(ir.OpShr, x, 8))", "x"},
	{"avx2: shr x, .* int8x", "lower/expand.go", "(k.Bits() - 1 - y.Imm)", "(k.Bits() - y.Imm)"},
	{"avx2: convert to float32 uint64x", "lower/float.go", "const lost = 1<<11 - 1", "const lost = 0"},
	{"avx2: max x, 0x0 float32", "lower/float.go", "b.Op(ir.OpAbs, b.Op(choose, y, x))", "b.Op(choose, y, x)"},
}

// TestPlantedFaultsAreNamed measures the cases. Without -plant, it only sees that each fault still fits.
func TestPlantedFaultsAreNamed(t *testing.T) {
	for _, fault := range plantedFaults {
		t.Run(fault.named, func(t *testing.T) {
			args := []string{"test", overlay.Flag(t, fault.file, fault.right, fault.wrong), ".", "-run=Runs"}
			if !*plant {
				return
			}
			if strings.HasPrefix(fault.named, "neon") {
				args = append(args, "-arch=arm64", "-emulator=qemu-aarch64")
			}
			out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
			failure := regexp.MustCompile(`_test.go:\d+: (` + fault.named + `.*)`).FindSubmatch(out)
			if err == nil {
				t.Fatal("not caught")
			} else if failure == nil {
				t.Fatalf("caught, but not named:\n%.1000s", out)
			}
			t.Logf("%s", failure[1])
		})
	}
}
