package kernel

import (
	"regexp"
	"slices"
	"strings"
)

const typeParameter = "T"

// genericType makes the kernel generic over types like t. The type parameter
// counts as the narrowest of them, so that its constants fit them all.
func (g *generator) genericType(t *scalar) *scalar {
	other := pick(g, float32Type, float64Type)
	for other.class != t.class {
		other = pick(g, integerTypes...)
	}
	g.typeArguments = slices.Compact([]string{t.name, other.name})
	if t.class == floating {
		return &scalar{typeParameter, floating, 64} // whose Sin needs the most tolerance
	}
	// Go rejects a constant above MaxInt even where all the types are unsigned.
	return &scalar{typeParameter, t.class, min(t.width, other.width, 64-when(t.class == unsigned, 32))}
}

// Instantiation is what follows the name of a generic kernel's function to
// select the instance that is tried.
func (k *Kernel) Instantiation() string {
	if k.typeArguments == nil {
		return ""
	}
	return "[" + k.typeArguments[k.Number%len(k.typeArguments)] + "]"
}

func (k *Kernel) typeParameters() string {
	if k.typeArguments == nil {
		return ""
	}
	return "[" + typeParameter + " ~" + strings.Join(k.typeArguments, " | ~") + "]"
}

var declaredName = regexp.MustCompile(`^\w+ (\w+)`)

// passTypeParameter gives the type parameter to each helper that needs it, and
// passes it on in the later declarations.
func (k *Kernel) passTypeParameter(helpers []string, function *string) {
	for i, helper := range helpers {
		if !mentions(helper, typeParameter) {
			continue
		}
		name := declaredName.FindStringSubmatch(helper)[1]
		uses, instance := regexp.MustCompile(`\b`+name+`\b`), name+"["+typeParameter+"]"
		for later := i; later < len(helpers); later++ {
			helpers[later] = uses.ReplaceAllString(helpers[later], instance)
		}
		*function = uses.ReplaceAllString(*function, instance)
		helpers[i] = strings.Replace(helpers[i], instance, name+k.typeParameters(), 1)
	}
}
