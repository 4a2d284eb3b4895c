package plan

import (
	"flag"
	"reflect"
	"strings"
	"testing"
)

func TestFlagsAndDirectivesAgree(t *testing.T) {
	const text = "chains=16 rows=2 align=peel isa=go,avx2 types=float32,int32 exact reproducible variants=all"
	words := strings.Fields(text)
	want := Options{
		Chains: 16, Rows: 2, Align: Peel, ISAs: []ISA{Go, AVX2}, Types: []string{"float32", "int32"},
		Exact: true, Reproducible: true, AllVariants: true,
	}
	var fromFlags, fromDirective Options
	fs := flag.NewFlagSet("", flag.ContinueOnError)
	fromFlags.RegisterFlags(fs)
	for _, word := range words {
		if err := fs.Parse([]string{"-" + word}); err != nil {
			t.Error(err)
		}
		if err := fromDirective.Set(word); err != nil {
			t.Error(err)
		}
	}
	if !reflect.DeepEqual(fromFlags, want) || !reflect.DeepEqual(fromDirective, want) {
		t.Errorf("flags give %+v and the directive %+v, want %+v", fromFlags, fromDirective, want)
	}
	if fs.Lookup("name") != nil {
		t.Error("name= is a flag")
	}
	if err := want.Validate(); err != nil {
		t.Error(err)
	}
}

func TestSetRefuses(t *testing.T) {
	for word, want := range map[string]string{
		"chain=8":       `unknown option "chain"; the options are name, chains`,
		"chains":        "needs a value",
		"chains=0":      "from 1 to 16",
		"chains=17":     "from 1 to 16",
		"rows=x":        "from 1 to 8",
		"align=left":    "unaligned, peel, aligned",
		"isa=go,":       `"" is not one of`,
		"isa=go,go":     "listed twice",
		"types=[]int":   "not a Go name",
		"name=func":     "not a Go name",
		"name=_":        "not a Go name",
		"exact=banana":  "true, false",
		"variants=some": "default, all",
	} {
		if err := new(Options).Set(word); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", word, err, want)
		}
	}
}

func TestValidateRefuses(t *testing.T) {
	wrong := []Options{{Chains: -1}, {Rows: 9}, {Align: "x"}, {ISAs: []ISA{"mmx"}}, {Types: []string{""}}, {Name: "1"}}
	for _, o := range wrong {
		if o.Validate() == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}
