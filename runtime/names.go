package runtime

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxName = 40

// nameKeys are where a record that has an id usually has its name.
var nameKeys = []string{"name", "title", "label", "display_name", "login", "username"}

// A namer spells the values of a change for a person: choices by their labels,
// and ids with the names that reads give them.
type namer struct {
	call   *call
	record jsontree.Value // the data of the current read, if there is one
	names  map[inputValue]string
	reads  map[string]jsontree.Value // the data of those that have run, by name and arguments
}

type inputValue struct{ input, value string }

func (c *call) newNamer(record jsontree.Value) *namer {
	if c.nameReads == nil {
		c.nameReads = map[string]jsontree.Value{}
	}
	return &namer{call: c, record: record, names: map[inputValue]string{}, reads: c.nameReads}
}

// spell returns a value of in as a review shows it.
func (n *namer) spell(ctx context.Context, in *spec.Input, value jsontree.Value) string {
	if in.Type == spec.JSON && !in.List {
		return indented(value)
	}
	items := itemsOf(value)
	spelled := make([]string, len(items))
	for i, item := range items {
		id := jsontree.Text(item)
		if given := n.call.lookedUp[inputValue{in.Name, id}]; given != "" {
			n.names[inputValue{in.Name, id}] = given
		}
		if n.names[inputValue{in.Name, id}] == "" && in.Names != nil && id != "" {
			n.lookUp(ctx, in, value)
		}
		spelled[i] = cmp.Or(labelOfChoice(in, id), id)
		if name := n.names[inputValue{in.Name, id}]; name != "" && name != id {
			spelled[i] = text.Line(name, maxName) + " (" + id + ")"
		}
	}
	return strings.Join(spelled, ", ")
}

// labelOfChoice returns a choice's label, with its value if another has that label too.
func labelOfChoice(in *spec.Input, value string) string {
	label := in.Label(value)
	for _, other := range in.Choices {
		if label != "" && other.Value == label && other.Name != value {
			return label + " (" + value + ")"
		}
	}
	return label
}

func itemsOf(value jsontree.Value) jsontree.Array {
	if list, isList := value.(jsontree.Array); isList || value == nil {
		return list
	}
	return jsontree.Array{value}
}

// indented gives each member of an object a line, so that a diff finds the one that differs.
func indented(value jsontree.Value) string {
	object, isObject := value.(jsontree.Object)
	if !isObject || len(object) < 2 {
		return jsontree.Text(value)
	}
	lines := make([]string, len(object))
	for i, m := range object {
		lines[i] = m.Key + ": " + string(jsontree.Encode(m.Value))
	}
	return strings.Join(lines, "\n")
}

// lookUp runs in's names read for value. If it fails, the review shows bare ids.
func (n *namer) lookUp(ctx context.Context, in *spec.Input, value jsontree.Value) {
	values := n.call.values
	values.Given = values.Given.With(in.Name, value)
	args := namesArgs(in.Names, values, n.record)
	key := in.Names.Read + string(jsontree.Encode(args))
	data, hasRun := n.reads[key]
	if !hasRun {
		if read, err := n.call.readFor(ctx, in.Names.Read, args); err == nil {
			data = n.call.redactor.JSON(read.Data)
		}
		n.reads[key] = data
	}
	n.learn(in, data, in.Names.ID, in.Names.Name)
}

// learnBeside takes the names that stand beside the ids at pointer, as in
// {"status": {"id": 2, "name": "Open"}}.
func (n *namer) learnBeside(in *spec.Input, pointer string) {
	parent, key := path.Split(pointer)
	if key != "id" || parent == "/" {
		return
	}
	for _, nameKey := range nameKeys {
		n.learn(in, n.record, pointer, parent+nameKey)
	}
}

// learn takes the names of the ids at idAt in data.
func (n *namer) learn(in *spec.Input, data jsontree.Value, idAt, nameAt string) {
	for _, record := range namedIDs(data, idAt, nameAt) {
		if key := (inputValue{in.Name, jsontree.Text(record.id)}); n.names[key] == "" {
			n.names[key] = record.name
		}
	}
}

// namedInputs returns how to show those of the call's inputs that are ids or choices.
func (n *namer) namedInputs(ctx context.Context) map[string]string {
	named := map[string]string{}
	for _, input := range n.call.values.Visible() {
		_, in := n.call.op.Input(input.Key)
		if in != nil && (in.Names != nil || in.Choices != nil) {
			named[in.Name] = n.spell(ctx, in, input.Value)
		}
	}
	return named
}
