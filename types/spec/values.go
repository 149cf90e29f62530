package spec

import (
	"encoding/base64"
	"math/big"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// Values are all that one call of an action has to fill a request with.
type Values struct {
	Op    *Operation
	Given jsontree.Object // from [Operation.Bind]
	// Step returns the value for "<step>.<name>". If it is nil, such
	// placeholders stay as they are written.
	Step func(name string) string
	// Secret is the same for the key of an auth entry of kind body.
	Secret func(key string) string
}

// Of returns the value of in: the one given, or else its preset, or nil.
// What a caller gave is never expanded.
func (v Values) Of(in *Input) jsontree.Value { return v.of(in, 0) }

// maxPresetChain stops presets that refer to each other in a circle.
const maxPresetChain = 4

func (v Values) of(in *Input, depth int) jsontree.Value {
	if given, ok := v.Given.Get(in.Name); ok {
		return given
	}
	if depth > maxPresetChain {
		return nil
	}
	value, present := v.expand(in.Preset(), depth+1)
	if !present || value == nil {
		return nil
	}
	if in.Const != nil && in.Type == "" { // an untyped constant is what it looks like
		return value
	}
	if converted, err := in.Convert(value); err == nil {
		return converted
	}
	return value
}

// sent returns in's value as the site takes it: encoded and joined.
func (v Values) sent(in *Input, depth int) jsontree.Value {
	value := v.of(in, depth)
	if list, ok := value.(jsontree.Array); ok && in.Join != "" {
		value = jsontree.String(strings.Join(texts(list), in.Join))
	}
	if in.Encode == "flag" && jsontree.Text(value) == "false" {
		return nil
	}
	if in.Ticked != "" && value != nil {
		if !IsTicked(value) {
			return nil
		}
		return jsontree.String(in.Ticked)
	}
	if in.Encode == "" || in.Encode == "flag" || value == nil {
		return value
	}
	encoded := texts(items(in, value))
	for i, s := range encoded {
		if encoded[i] = base64.StdEncoding.EncodeToString([]byte(s)); in.Encode == "quote" {
			encoded[i] = string(jsontree.Encode(jsontree.String(s)))
		}
	}
	if in.List && in.Join == "" || len(encoded) != 1 {
		return jsontree.Strings(encoded)
	}
	return jsontree.String(encoded[0])
}

var isUnticked = text.Set(`0 f false n no null off`)

// IsTicked reports whether a record's value for a checkbox says yes, however its site spells that.
func IsTicked(v jsontree.Value) bool {
	said := strings.ToLower(jsontree.Text(v))
	return said != "" && !isUnticked(said)
}

func (v Values) lookup(name string, depth int) jsontree.Value {
	if ref, ok := strings.CutPrefix(name, StepPrefix); ok {
		if v.Step == nil {
			return jsontree.String("{{" + name + "}}")
		}
		return jsontree.String(v.Step(ref))
	}
	name, addend := cutAddend(name)
	if _, in := v.Op.Input(name); in != nil {
		return plus(v.sent(in, depth), addend)
	}
	if key, ok := strings.CutPrefix(name, SecretPrefix); ok {
		if v.Secret == nil {
			return jsontree.String("{{" + name + "}}")
		}
		return jsontree.String(v.Secret(key))
	}
	return nil
}

// plus returns value with addend added, if it is a whole number.
func plus(value jsontree.Value, addend int64) jsontree.Value {
	if addend == 0 {
		return value
	}
	n, isWhole := new(big.Int).SetString(jsontree.Text(value), 10)
	if !isWhole {
		return value
	}
	return jsontree.Number(n.Add(n, big.NewInt(addend)).String())
}

// clears reports whether in was given as null.
func (v Values) clears(in *Input) bool {
	value, given := v.Given.Get(in.Name)
	return given && value == nil
}

func (v Values) fill(template jsontree.Value) (jsontree.Value, bool) { return v.expand(template, 0) }

func (v Values) expand(template jsontree.Value, depth int) (jsontree.Value, bool) {
	return expand(template, func(name string) (jsontree.Value, bool) {
		if _, in := v.Op.Input(name); in != nil && v.clears(in) {
			return nil, true
		}
		value := v.lookup(name, depth)
		return value, value != nil
	})
}

// Args fills in the arguments that an action gives to another read.
func (v Values) Args(args []Pair) jsontree.Object {
	filled := jsontree.Object{}
	for _, arg := range args {
		if value, present := v.fill(jsontree.String(arg.Value)); present {
			filled = append(filled, jsontree.Member{Key: arg.Name, Value: value})
		}
	}
	return filled
}

// Visible returns the inputs that a caller could have set, defaults included.
func (v Values) Visible() jsontree.Object {
	visible := jsontree.Object{}
	for _, in := range v.Op.CallerInputs() {
		if value := v.Of(&in); value != nil || v.clears(&in) {
			visible = append(visible, jsontree.Member{Key: in.Name, Value: value})
		}
	}
	return visible
}

// items returns the values that go under in's name, one by one.
func items(in *Input, value jsontree.Value) jsontree.Array {
	if list, ok := value.(jsontree.Array); ok && (in.List || in.Type != JSON) || value == nil {
		return list
	}
	return jsontree.Array{value}
}

func texts(list jsontree.Array) []string {
	out := make([]string, len(list))
	for i, item := range list {
		out[i] = jsontree.Text(item)
	}
	return out
}
