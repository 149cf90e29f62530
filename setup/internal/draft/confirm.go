package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// tellingFields are the inputs most likely to set one record apart, best first.
var tellingFields = strings.Fields("title subject name summary headline body content text message comment")

// fillConfirm gives each POST the list read, on its path or above it, whose
// records would show one of its inputs.
func (d *Draft) fillConfirm() {
	reads := map[string][]*spec.Operation{}
	for i := range d.Spec.Operations {
		if op := &d.Spec.Operations[i]; op.Effect == types.Read && op.Method == "GET" {
			route := strings.TrimSuffix(d.route(op), "/")
			reads[route] = append(reads[route], op)
		}
	}
	for i := range d.Spec.Operations {
		op := &d.Spec.Operations[i]
		if op.Method != "POST" || op.AnyPage != "" || op.Effect == types.Read {
			continue
		}
		// Above a placeholder lies the list of other things: /issues does not show a comment on /issues/7.
		route := strings.TrimSuffix(d.route(op), "/")
		for op.Confirm == nil {
			for _, read := range reads[route] {
				d.confirmBy(op, read)
			}
			cut := strings.LastIndex(route, "/")
			if cut < len("https://") || strings.Contains(route[cut:], "{}") || strings.HasSuffix(route[:cut], "{}") {
				break
			}
			route = route[:cut]
		}
	}
}

func (d *Draft) confirmBy(change, read *spec.Operation) {
	theirs, ours := spec.PathPlaceholders(read.Path), spec.PathPlaceholders(change.Path)
	if change.Confirm != nil || len(theirs) > len(ours) || slices.ContainsFunc(read.RequiredInputs(), func(name string) bool { return !slices.Contains(theirs, name) }) {
		return
	}
	fields := d.recordFields(read)
	var shown []*spec.Input
	for place, in := range change.Inputs() {
		if place.Section() == "body" && fields[in.Name] != "" && cmp.Or(in.Type, spec.String) == spec.String && !in.List && in.Preset() == nil && in.Enum == nil {
			shown = append(shown, in)
		}
	}
	if shown == nil {
		return
	}
	best := slices.MinFunc(shown, func(a, b *spec.Input) int { // as unsigned, -1 sorts last
		return cmp.Compare(uint(slices.Index(tellingFields, a.Name)), uint(slices.Index(tellingFields, b.Name)))
	})
	change.Confirm = &spec.Confirm{
		Read:  read.Name,
		Match: spec.Match{Pointer: fields[best.Name], From: "body." + best.Name},
	}
	for i, name := range theirs {
		change.Confirm.Args = append(change.Confirm.Args, spec.Pair{Name: name, Value: "{{" + ours[i] + "}}"})
	}
	change.Evidence = strings.TrimPrefix(fmt.Sprintf("%s; GET %s lists it under %s", change.Evidence, read.Path, best.Name), "; ")
}

// recordFields returns, by name, the pointers to the fields of the records that read lists.
func (d *Draft) recordFields(read *spec.Operation) map[string]string {
	fields := map[string]string{}
	switch model, r := d.Spec.Model(read.Model), read.Response; {
	case r == nil:
	case r.HTML != nil && r.HTML.Items != "":
		for _, f := range r.HTML.Fields {
			fields[f.Name] = jsontree.Join("/items/*", f.Name)
		}
	case model != nil:
		for _, f := range model.Fields {
			fields[f.Name] = jsontree.Join("/*", f.Name)
		}
	default:
		for _, pointer := range r.RequiredPointers {
			if list, field, ok := strings.Cut(pointer, "/0/"); ok {
				fields[field] = list + "/*/" + field
			}
		}
	}
	return fields
}
