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

// maxSources bounds the work on a definition with very many lists of one thing.
const maxSources = 30

// A Need is a required input whose value has to come from the site, as an id does.
type Need struct {
	Input   string
	Thing   string   // what it names, such as "issue"; "" if that is not known
	Sources []Source // likeliest first; never empty
}

// A Source is a read that gives what a [Need] asks for.
type Source struct {
	Action  string
	Pointer string // into its data, at the first record; "" if its fields are not known
}

// Needs returns what each of def's actions needs of its reads, by the action's
// name. It goes by the definition and by the shapes of answers.
func (b *Base) Needs(ctx context.Context, def *spec.Spec) (map[string][]Need, error) {
	shapes, err := b.shapes(ctx, def.Site.Name)
	if err != nil {
		return nil, err
	}
	fields, lists := listedFields{}, newThingLists(def)
	isRead := make([]bool, len(def.Operations))
	for i := range def.Operations {
		op := &def.Operations[i]
		isRead[i] = b.reads(op)
		if isRead[i] {
			fields.add(op, recordFields(def, op, shapes[op.Name]))
			lists.add(op)
		}
	}
	needs := map[string][]Need{}
	for i := range def.Operations {
		op := &def.Operations[i]
		for _, in := range op.CallerInputs() {
			isContent := !isRead[i] && !namesRecord(op, in) // such as a new record's title
			if !in.Required || isContent {
				continue
			}
			need := lists.need(op, in)
			if s, found := fields.find(op, in.Name); found {
				others := slices.DeleteFunc(need.Sources, func(other Source) bool { return other.Action == s.action })
				need.Sources = slices.Insert(others, 0, Source{s.action, s.pointer})
			}
			if len(need.Sources) > 0 {
				needs[op.Name] = append(needs[op.Name], need)
			}
		}
	}
	return needs, nil
}

// A Supplier says that a list read gives what another read needs.
type Supplier struct {
	From    string `json:"from"`    // the list read
	Pointer string `json:"pointer"` // into its data, at the first record
	To      string `json:"to"`
	Input   string `json:"input"`
}

// Suppliers returns those [Base.Needs] of def's reads that a known field meets.
func (b *Base) Suppliers(ctx context.Context, def *spec.Spec) ([]Supplier, error) {
	needs, err := b.Needs(ctx, def)
	if err != nil {
		return nil, err
	}
	var suppliers []Supplier
	for i := range def.Operations {
		op := &def.Operations[i]
		for _, need := range needs[op.Name] {
			if best := need.Sources[0]; best.Pointer != "" && b.reads(op) {
				suppliers = append(suppliers, Supplier{From: best.Action, Pointer: best.Pointer, To: op.Name, Input: need.Input})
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

// A listedField is one field of one list read.
type listedField struct {
	action, pointer string
	needs           []string
}

type listedFields map[clue][]listedField

func (index listedFields) add(op *spec.Operation, pointers []string) {
	at, needs := route(op.Path), op.RequiredInputs()
	if r := op.Response; r != nil && r.HTML != nil {
		for _, f := range r.HTML.Fields {
			if address, _, _ := strings.Cut(f.Part, "?"); address != "" { // it names the read that takes it
				c := clue{address, text.Fold(f.Name)}
				index[c] = append(index[c], listedField{op.Name, jsontree.Join("/items/0", f.Name), needs})
			}
		}
	}
	for _, pointer := range pointers {
		for _, about := range []string{at, lastStem(op.Name), lastStem(at), ""} {
			c := clue{about, strings.Join(text.Words(path.Base(pointer)), "")}
			index[c] = append(index[c], listedField{op.Name, pointer, needs})
		}
	}
}

// find returns the likeliest list that holds op's input and needs nothing that
// op's other inputs would not give it.
func (index listedFields) find(op *spec.Operation, input string) (listedField, bool) {
	others := slices.DeleteFunc(op.RequiredInputs(), func(name string) bool { return name == input })
	for _, c := range clues(op, input) {
		for _, s := range index[c] {
			if s.action != op.Name && !slices.ContainsFunc(s.needs, func(need string) bool { return !slices.Contains(others, need) }) {
				return s, true
			}
		}
	}
	return listedField{}, false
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
