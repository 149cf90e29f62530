package spec

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// Bind checks a caller's arguments against op's inputs. It returns those given,
// in declared order and converted to their types. A null counts as not given,
// since some clients send it for what they leave out, unless the input is nullable.
func (op *Operation) Bind(args jsontree.Object) (jsontree.Object, error) {
	inputs := op.CallerInputs()
	names := make([]string, len(inputs))
	for i, in := range inputs {
		names[i] = in.Name
	}
	refuse := func(format string, args ...any) error {
		if err := types.Errorf(types.BadRequest, format, args...); len(names) > 0 {
			return err.Fix("%s takes %s", op.Name, text.Line(strings.Join(names, ", "), 400))
		}
		return types.Errorf(types.BadRequest, format, args...).Fix("call %s without inputs", op.Name)
	}
	for _, arg := range args {
		if !slices.Contains(names, arg.Key) {
			return nil, refuse("there is no input %q%s", text.Line(arg.Key, 80), text.DidYouMean(arg.Key, names))
		}
	}
	bound := jsontree.Object{}
	var missing []string
	for _, in := range inputs {
		given, isGiven := args.Get(in.Name)
		if isGiven && in.Nullable && isNull(given) {
			bound = append(bound, jsontree.Member{Key: in.Name})
			continue
		}
		if given == nil {
			if in.Required {
				missing = append(missing, in.Name)
			}
			continue
		}
		if place, _ := op.Input(in.Name); op.FillsField(place) {
			in.Enum, in.Choices = nil, nil // the form knows what it offers now
		}
		value, err := in.Convert(given)
		if file := op.File(); file != nil && file.From == in.Name && value == jsontree.String("") {
			err = errors.New("must be the path of a file")
		}
		if err != nil {
			return nil, types.Errorf(types.BadRequest, "the input %s %w", in.Name, err).
				Fix("correct %s and call again", in.Name)
		}
		bound = append(bound, jsontree.Member{Key: in.Name, Value: value})
	}
	if missing != nil {
		return nil, refuse("%s needs %s", op.Name, strings.Join(missing, " and "))
	}
	return bound, nil
}

// isNull also takes the word, which is all that a command line can give.
func isNull(v jsontree.Value) bool {
	word, _ := v.(jsontree.String)
	return v == nil || word == "null"
}

// Convert returns v as in's type. Text is decoded once, since a command line
// has nothing else and some agents quote everything.
func (in *Input) Convert(v jsontree.Value) (jsontree.Value, error) {
	if !in.List {
		return in.convertOne(v)
	}
	items := in.split(v)
	list := make(jsontree.Array, len(items))
	for i, item := range items {
		var err error
		if list[i], err = in.convertOne(item); err != nil {
			return nil, fmt.Errorf("is a list, and each item %w", err)
		}
	}
	return list, nil
}

// split returns the items of a list that may have come as text.
func (in *Input) split(v jsontree.Value) jsontree.Array {
	if s, ok := v.(jsontree.String); ok {
		if parsed, err := jsontree.Parse([]byte(s)); err == nil && jsontree.Kind(parsed) == "array" {
			v = parsed
		} else if in.Type == Int || in.Type == Float {
			v = jsontree.Strings(strings.Split(string(s), ","))
		}
	}
	if items, ok := v.(jsontree.Array); ok {
		return items
	}
	return jsontree.Array{v}
}

func (in *Input) convertOne(v jsontree.Value) (jsontree.Value, error) {
	if len(in.Choices) > 0 {
		return in.choose(jsontree.Text(v))
	}
	v, err := ConvertTo(in.Type, v)
	if err == nil {
		err = in.checkPattern(jsontree.Text(v))
	}
	if err != nil || len(in.Enum) == 0 {
		return v, err
	}
	allowed := make([]string, len(in.Enum))
	for i, choice := range in.Enum {
		allowed[i] = jsontree.Text(choice)
	}
	if !slices.Contains(allowed, jsontree.Text(v)) {
		return nil, fmt.Errorf("must be one of %s%s", text.Line(strings.Join(allowed, ", "), 400), text.DidYouMean(jsontree.Text(v), allowed))
	}
	return v, nil
}

// ConvertTo returns v as one value of the named type, with every digit kept.
func ConvertTo(typ string, v jsontree.Value) (jsontree.Value, error) {
	written, kind := jsontree.Text(v), jsontree.Kind(v)
	word := strings.TrimSpace(written)
	switch typ {
	case Int:
		whole := strings.TrimSuffix(word, ".0")
		if n, ok := new(big.Int).SetString(whole[:min(len(whole), 100)], 10); ok && len(whole) < 100 {
			return jsontree.Number(n.String()), nil
		}
		return nil, errors.New("must be a whole number")
	case Float:
		if jsontree.IsNumber(word) {
			return jsontree.Number(word), nil
		}
		return nil, errors.New("must be a number, like 0.5")
	case Bool:
		if value, ok := parseBool(word); ok {
			return jsontree.Bool(value), nil
		}
		return nil, errors.New("must be true or false")
	case Any:
		parsed, err := jsontree.Parse([]byte(written))
		isNested := strings.HasPrefix(word, "{") || strings.HasPrefix(word, "[")
		if kind == "string" && isNested && err == nil {
			return parsed, nil
		}
		return v, nil
	case JSON:
		if kind != "string" {
			return v, nil
		}
		parsed, err := jsontree.Parse([]byte(written))
		if err == nil {
			return parsed, nil
		}
		if strings.HasPrefix(word, "{") || strings.HasPrefix(word, "[") {
			return nil, fmt.Errorf("must be JSON: %w", err)
		}
		return v, nil
	}
	if kind == "array" {
		return nil, errors.New("takes one value, and was given a list or more than once")
	}
	if kind == "object" || kind == "null" || !utf8.ValidString(written) {
		return nil, errors.New("must be one piece of UTF-8 text")
	}
	return jsontree.String(written), nil
}
