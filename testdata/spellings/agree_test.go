package spellings

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

type spelling struct {
	family, name string
	kernel       any
}

// spellings is filled in by gen/spellings_test.go, a family at a time.
var spellings []spelling

func TestFamiliesAgree(t *testing.T) {
	var first spelling
	for _, s := range spellings {
		if s.family != first.family {
			first = s
			continue
		}
		for seed := range uint64(4) {
			if !reflect.DeepEqual(outcome(first.kernel, seed), outcome(s.kernel, seed)) {
				t.Errorf("%s and %s differ for seed %d", first.name, s.name, seed)
			}
		}
	}
}

// outcome calls a kernel on random arguments, and returns them with its results.
func outcome(kernel any, seed uint64) (all []any) {
	f, random := reflect.ValueOf(kernel), rand.New(rand.NewPCG(seed, 0))
	args := make([]reflect.Value, f.Type().NumIn())
	for i := range args {
		args[i] = reflect.New(f.Type().In(i)).Elem()
		fill(args[i], random)
	}
	for _, v := range append(args, f.Call(args)...) {
		all = append(all, v.Interface())
	}
	return all
}

// fill draws numbers of every magnitude.
func fill(v reflect.Value, random *rand.Rand) {
	switch n := int64(random.Uint64()) >> random.IntN(64); {
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2000, 2000))
		for i := range v.Len() {
			fill(v.Index(i), random)
		}
	case v.CanInt():
		v.SetInt(n)
	case v.CanUint():
		v.SetUint(uint64(n))
	case v.CanFloat():
		v.SetFloat(float64(n) / 256)
	}
}
