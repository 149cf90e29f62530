package application

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

// A listing is a list that a read with no required input gives.
type listing struct {
	read    string // the action
	at      string // the path below which an API would have each record
	records jsontree.Array
}

// maxWrapperKeys is how many keys an answer may have that only wraps a list.
const maxWrapperKeys = 6

// splitLists adds a read for each list of an answer that holds several, as an
// application loads them. It returns all lists, split or not.
func (d *drafter) splitLists() []listing {
	var all []listing
	for _, op := range slices.Clone(d.Spec.Operations) {
		if !isJSONRead(&op) || op.RequiredInputs() != nil || d.Samples[op.Name] == nil {
			continue
		}
		answer := answerOf(d.Samples[op.Name][0])
		found := listsAtTop(answer)
		if len(found) == 1 {
			all = append(all, listing{op.Name, op.Path, found[0].Records})
			continue
		}
		if found != nil && op.Method == http.MethodGet && op.Pagination == nil {
			for _, l := range found {
				at := strings.TrimSuffix(op.Path, "/") + "/" + url.PathEscape(jsontree.Split(l.Pointer)[0])
				all = append(all, listing{d.addPart(op, l), at, l.Records})
			}
		}
		object, _ := answer.(jsontree.Object)
		noun, isNamedAsList := strings.CutPrefix(op.Name, "list-")
		isAboutMore := found != nil || len(object) > maxWrapperKeys
		if isNamedAsList && isAboutMore && d.kindListedBy(&op) == nil {
			d.rename(op.Name, "get", noun)
		}
	}
	return all
}

// listsAtTop returns the lists of records that an answer is, or holds under names of its own.
func listsAtTop(answer jsontree.Value) []List {
	if len(shape.NamingKeys(answer)) > 0 { // a record, whose lists are its parts
		return nil
	}
	all := listsOf(answer, "", 0)
	top := slices.DeleteFunc(slices.Clone(all), func(l List) bool {
		keys := jsontree.Split(l.Pointer)
		return len(keys) > 1 || len(keys) == 1 && shape.IsData(keys[0])
	})
	if len(all) == 1 && shape.IsList(answer) {
		return all
	}
	return append([]List(nil), top...)
}

// addPart adds the read that takes l out of whole's answer, and returns its name.
func (d *drafter) addPart(whole spec.Operation, l List) string {
	part := whole
	part.Name = draft.ID("list " + l.Pointer)
	part.Desc = draft.Phrase(part.Name)
	part.Response = &spec.Response{Format: spec.FormatJSON, ExtractPointer: l.Pointer}
	name := d.Add(part)
	for _, k := range d.kinds {
		if k.list == whole.Name && k.List.Pointer == l.Pointer {
			k.list = name
		}
	}
	return name
}
