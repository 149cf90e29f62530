package runtime

import (
	"cmp"
	"net/http"
	"slices"
	"sync"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/spec/record"
)

// replacesRecord reports whether the site clears what op leaves out.
func replacesRecord(op *spec.Operation) bool {
	isPartial := op.Current != nil && op.Current.Partial
	saysSo := op.Current != nil && op.Current.Replaces
	return (op.Method == http.MethodPut || saysSo) && !isPartial
}

// recordInputs names the inputs of op that stand for values of its record.
func recordInputs(op *spec.Operation) []string {
	current := cmp.Or(op.Current, &spec.Current{})
	var names []string
	for place, in := range op.Inputs() {
		isCallers := in.Const == nil && !in.FromStep()
		isAboutChange := in.Name == current.VersionInput() || slices.Contains(current.Notes, in.Name)
		if place.Section() == "body" && isCallers && !isAboutChange {
			names = append(names, in.Name)
		}
	}
	return names
}

// findUnmapped looks in the site's own answer for each input that the definition
// does not find there. An API's document often lists less than its answers hold.
func (r *recordChange) findUnmapped() {
	op, s := r.call.op, r.snapshot
	read := r.call.spec.Operation(op.Current.Read)
	answer, _ := s.read.Answer.JSON(read.Response) // nothing is found in one that is not JSON
	shown := sync.OnceValue(func() jsontree.Value { return r.call.redactor.JSON(answer) })
	found := spec.Current{Values: record.Find(answer, op).Values}
	for _, name := range recordInputs(op) {
		declared, isDeclared := op.Current.Pointer(name)
		if isDeclared && tellsValue(s.read.Data, declared) {
			continue
		}
		_, in := op.Input(name)
		pointer, isFound := found.Pointer(name)
		if !isFound || in.Encode == "base64" { // the answer may have it encoded, or not
			s.unknown = append(s.unknown, name)
			continue
		}
		if !isDeclared {
			s.values = append(s.values, presentValue{input: name})
		}
		present := s.value(name)
		present.value, present.shown = valueAt(answer, pointer), valueAt(shown(), pointer)
	}
}

// tellsValue reports whether data has a value at pointer, or says that there is none.
func tellsValue(data jsontree.Value, pointer string) bool {
	for _, key := range jsontree.Split(pointer) {
		if data == nil || key == "*" {
			return true
		}
		var isThere bool
		if data, isThere = jsontree.Find(data, jsontree.Join("", key)); !isThere {
			return false
		}
	}
	return true
}

// leftOut returns those of inputs that are not in set.
func leftOut(inputs []string, set jsontree.Object) []string {
	var names []string
	for _, name := range inputs {
		if _, isSet := set.Get(name); !isSet {
			names = append(names, name)
		}
	}
	return names
}
