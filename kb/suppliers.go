package kb

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A Supplier says that a list read gives what another read needs.
type Supplier struct {
	From    string `json:"from"`    // the list read
	Pointer string `json:"pointer"` // into its data, at the first record
	To      string `json:"to"`
	Input   string `json:"input"`
}

// Suppliers finds a source for each required input of def's reads, going by the
// definition and by the shapes of answers.
func (b *Base) Suppliers(ctx context.Context, def *spec.Spec) ([]Supplier, error) {
	shapes, err := b.shapes(ctx, def.Site.Name)
	if err != nil {
		return nil, err
	}
	var reads []*spec.Operation
	index := sources{}
	for i := range def.Operations {
		if op := &def.Operations[i]; b.reads(op) {
			reads = append(reads, op)
			index.add(op, recordFields(def, op, shapes[op.Name]))
		}
	}
	var suppliers []Supplier
	for _, op := range reads {
		for _, input := range op.RequiredInputs() {
			if s, found := index.find(op, input); found {
				suppliers = append(suppliers, Supplier{From: s.action, Pointer: s.pointer, To: op.Name, Input: input})
			}
		}
	}
	return suppliers, nil
}

// recordFields returns pointers to the fields of the first record in op's data,
// as last seen or else as declared. There are none unless op gives a list.
func recordFields(def *spec.Spec, op *spec.Operation, seen jsontree.Value) (pointers []string) {
	r := op.Response
	if r != nil && r.HTML != nil && r.HTML.Items != "" {
		for _, f := range r.HTML.Fields {
			pointers = append(pointers, jsontree.Join("/items/0", f.Name))
		}
		return pointers
	}
	if list, at, _ := shape.Records(seen); len(list) > 0 && !strings.Contains(at, "/"+shape.AnyKey) {
		record, _ := list[0].(jsontree.Object)
		for _, m := range record {
			if _, scalar := m.Value.(jsontree.String); scalar {
				pointers = append(pointers, jsontree.Join(at+"/0", m.Key))
			}
		}
		return pointers
	}
	if model := def.Model(op.Model); model != nil {
		if seen == nil && (op.Pagination != nil || strings.HasPrefix(op.Name, "list-")) {
			for _, f := range model.Fields {
				pointers = append(pointers, jsontree.Join("/0", f.Name))
			}
		}
	} else if r != nil {
		pointers = slices.DeleteFunc(slices.Clone(r.RequiredPointers), func(p string) bool { return path.Base(path.Dir(p)) != "0" })
	}
	return pointers
}

// A clue is a field in a list that is about something: a route, the stem of a
// noun, or "" for anything.
type clue struct{ about, field string }

// A source is one field of one list read.
type source struct {
	action, pointer string
	needs           []string
}

type sources map[clue][]source

func (index sources) add(op *spec.Operation, pointers []string) {
	at, needs := route(op.Path), op.RequiredInputs()
	if r := op.Response; r != nil && r.HTML != nil {
		for _, f := range r.HTML.Fields {
			if address, _, _ := strings.Cut(f.Part, "?"); address != "" { // it names the read that takes it
				c := clue{address, strings.Join(text.Words(f.Name), "")}
				index[c] = append(index[c], source{op.Name, jsontree.Join("/items/0", f.Name), needs})
			}
		}
	}
	for _, pointer := range pointers {
		for _, about := range []string{at, lastStem(op.Name), lastStem(at), ""} {
			c := clue{about, strings.Join(text.Words(path.Base(pointer)), "")}
			index[c] = append(index[c], source{op.Name, pointer, needs})
		}
	}
}

// find returns the likeliest list that holds op's input and needs nothing that
// op's other inputs would not give it.
func (index sources) find(op *spec.Operation, input string) (source, bool) {
	others := slices.DeleteFunc(op.RequiredInputs(), func(name string) bool { return name == input })
	for _, c := range clues(op, input) {
		for _, s := range index[c] {
			if s.action != op.Name && !slices.ContainsFunc(s.needs, func(need string) bool { return !slices.Contains(others, need) }) {
				return s, true
			}
		}
	}
	return source{}, false
}

// clues says where input may come from, likeliest first. Nearly every list has
// an id or a name, so a one-word field counts only in a list of the same things.
func clues(op *spec.Operation, input string) (all []clue) {
	words := text.Words(input)
	if len(words) == 0 {
		return nil
	}
	whole, last := strings.Join(words, ""), words[len(words)-1]
	if last == "index" { // a position within its parent, which records call their number
		last = "number"
	}
	about := []string{lastStem(op.Name)}
	if before, _, inPath := strings.Cut(op.Path, "{"+input+"}"); inPath {
		about = []string{route(before), lastStem(route(before))}
	} else if len(words) > 1 {
		about = nil
	}
	if len(words) > 1 {
		about = append(about, stem(words[len(words)-2]))
	}
	all = []clue{{op.Path, whole}}
	for _, a := range slices.DeleteFunc(about, func(a string) bool { return a == "" }) {
		all = append(all, clue{a, whole}, clue{a, last})
	}
	if len(words) > 1 {
		all = append(all, clue{"", whole})
	}
	return all
}

// route returns p without its extension or a last slash.
func route(p string) string { return path.Clean(strings.TrimSuffix(p, path.Ext(p))) }

// stem gives a noun's singular and plural one spelling.
func stem(word string) string {
	if base, found := strings.CutSuffix(word, "ies"); found {
		return base + "y"
	}
	return strings.TrimRight(word, "es")
}

func lastStem(name string) string {
	words := text.Words(name)
	if len(words) == 0 {
		return ""
	}
	return stem(words[len(words)-1])
}
