package draft

import (
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/spec/record"
	"github.com/itda-go/itda/types/text"
)

// isVersionName knows what sites call the value that guards against a lost update.
var isVersionName = text.Set(`lockversion rowversion resourceversion revision rev etag sha`)

// titleKeys are those that name a record to a person, best first.
var titleKeys = strings.Fields("title subject name summary fullname displayname label login username slug key")

// AddCurrent gives each PUT and PATCH the read at its path as its current, so that
// it changes only what it is asked to. sampleOf returns a sample of the answer of
// the read so named, or nil if nothing is known of it.
func (d *Draft) AddCurrent(sampleOf func(read string) jsontree.Value) {
	reads := map[string][]*spec.Operation{}
	for i := range d.Spec.Operations {
		if op := &d.Spec.Operations[i]; readsOneRecord(op) {
			reads[d.recordRoute(op)] = append(reads[d.recordRoute(op)], op)
		}
	}
	for i := range d.Spec.Operations {
		change := &d.Spec.Operations[i]
		if change.Method != http.MethodPut && change.Method != http.MethodPatch {
			continue
		}
		for _, read := range reads[d.recordRoute(change)] {
			if args, ok := argsFor(read, change); ok && !change.LooksFirst() {
				change.Current = currentIn(sampleOf(read.Name), change, spec.Current{Read: read.Name, Args: args})
			}
		}
	}
}

func readsOneRecord(op *spec.Operation) bool {
	return op.Method == http.MethodGet && op.Effect == types.Read && op.Format() == spec.FormatJSON && op.Pagination == nil
}

// recordRoute is equal for /issues/{id} and /issues/{number}.json.
func (d *Draft) recordRoute(op *spec.Operation) string {
	return strings.TrimSuffix(strings.TrimSuffix(d.route(op), "/"), ".json")
}

// argsFor returns the inputs of read that make it show the record that change is
// for, and whether change has all that read needs.
func argsFor(read, change *spec.Operation) (args []spec.Pair, ok bool) {
	pass := func(to, from string) { args = append(args, spec.Pair{Name: to, Value: "{{" + from + "}}"}) }
	ours := spec.PathPlaceholders(change.Path)
	for i, name := range spec.PathPlaceholders(read.Path) {
		pass(name, ours[i])
	}
	for place, in := range read.Inputs() {
		if place == spec.InPath || in.Const != nil || in.FromStep() {
			continue
		}
		if twin := inputAt(change, place, in.WireName()); twin != nil && twin.Const == nil {
			pass(in.Name, twin.Name)
		} else if in.Required {
			return nil, false
		}
	}
	return args, true
}

func inputAt(op *spec.Operation, at spec.Place, wire string) *spec.Input {
	for place, in := range op.Inputs() {
		if place == at && in.WireName() == wire {
			return in
		}
	}
	return nil
}

// currentIn completes current with where an answer like sample has the inputs of
// change. It returns nil if reading the record would be of no use.
func currentIn(sample jsontree.Value, change *spec.Operation, current spec.Current) *spec.Current {
	object, isObject := sample.(jsontree.Object)
	if sample == nil || isObject && len(object) == 0 {
		current.Values = record.AsWritten(change)
	} else {
		found := record.Find(sample, change)
		current.Values, current.Title = found.Values, TitleIn(sample, found.At)
	}
	// A PUT clears what it leaves out, and the site's answer may have more than sample.
	mayFindLater := change.Method == http.MethodPut && isObject && record.AsWritten(change) != nil
	if current.Values == nil && !mayFindLater {
		return nil
	}
	if _, hasPlainVersion := current.Pointer(current.VersionInput()); !hasPlainVersion {
		isVersion := func(value spec.Pair) bool { return isVersionName(text.Fold(value.Name)) }
		if i := slices.IndexFunc(current.Values, isVersion); i >= 0 {
			current.Version = current.Values[i].Name
		}
	}
	return &current
}

// TitleIn returns the pointer to the name of the record that sample has at a pointer, or "".
func TitleIn(sample jsontree.Value, at string) string {
	fields, _ := jsontree.Find(sample, at)
	names := titleKeys
	if _, _, isPerson := record.Member(fields, "email"); isPerson { // whose title is their job
		names = slices.Concat(titleKeys[1:], titleKeys[:1])
	}
	for _, name := range names {
		if key, value, ok := record.Member(fields, name); ok && jsontree.Kind(value) == "string" {
			return jsontree.Join(at, key)
		}
	}
	return ""
}
