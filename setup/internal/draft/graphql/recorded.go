package graphql

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Recorded is one operation that a page sent. Make one with [Parse].
type Recorded struct {
	// Document is the operation on one line, with its fragments and no value:
	// each text and id that was written into it has become a variable.
	Document string
	Name     string   // its own; may be empty
	Literals []string // the values that were taken out

	operation *ast.OperationDefinition
}

// Parse picks the operation called name, or the only one, out of document.
func Parse(document, name string) (*Recorded, error) {
	body := jsontree.Encode(jsontree.Object{{Key: "query", Value: jsontree.String(document)}})
	// Policy refuses what is too deep or too long for a parser to be given.
	verdict := policy.Classify(policy.Request{Declared: types.Read, Method: "POST", URL: "/graphql", Body: body})
	if verdict.Effect == types.Unknown {
		return nil, errors.New(verdict.Reason)
	}
	whole, err := parser.ParseQuery(&ast.Source{Input: document})
	if err != nil {
		return nil, errors.New("its GraphQL document does not parse")
	}
	op := cmp.Or(whole.Operations.ForName(name), whole.Operations.ForName(""))
	if op == nil || op.Operation == ast.Subscription {
		return nil, errors.New("its GraphQL document names no query or mutation to run")
	}
	r := &Recorded{Name: op.Name, operation: op}
	w := walker{r, map[string]*ast.FragmentDefinition{}, &ast.QueryDocument{Operations: ast.OperationList{op}}, draft.InputNames{}}
	for _, fragment := range whole.Fragments {
		w.unused[fragment.Name] = fragment
	}
	for _, v := range op.VariableDefinitions {
		if w.variables[v.Variable] = true; holdsText(v.DefaultValue) {
			v.DefaultValue, v.Type.NonNull = nil, true
		}
	}
	w.selections(op.SelectionSet)
	var printed strings.Builder
	formatter.NewFormatter(&printed, formatter.WithIndent("")).FormatQueryDocument(w.kept)
	r.Document = strings.Join(strings.Fields(printed.String()), " ")
	return r, nil
}

func holdsText(v *ast.Value) bool {
	return v != nil && (isText(v) || slices.ContainsFunc(v.Children, func(child *ast.ChildValue) bool { return holdsText(child.Value) }))
}

func isText(v *ast.Value) bool {
	return v.Raw != "" && (v.Kind == ast.StringValue || v.Kind == ast.BlockValue)
}

// A walker gathers the fragments that an operation uses, and takes its values out.
type walker struct {
	*Recorded
	unused    map[string]*ast.FragmentDefinition
	kept      *ast.QueryDocument
	variables draft.InputNames
}

func (w walker) selections(set ast.SelectionSet) {
	for _, s := range set {
		switch s := s.(type) {
		case *ast.Field:
			w.arguments(s.Arguments)
			for _, directive := range s.Directives {
				w.arguments(directive.Arguments)
			}
			w.selections(s.SelectionSet)
		case *ast.InlineFragment:
			w.selections(s.SelectionSet)
		case *ast.FragmentSpread:
			if fragment := w.unused[s.Name]; fragment != nil {
				delete(w.unused, s.Name)
				w.kept.Fragments = append(w.kept.Fragments, fragment)
				w.selections(fragment.SelectionSet)
			}
		}
	}
}

func (w walker) arguments(all ast.ArgumentList) {
	for _, arg := range all {
		w.lift(arg.Name, arg.Value)
	}
}

// lift turns a value into a variable. With no schema at hand, its type is a guess.
func (w walker) lift(name string, v *ast.Value) {
	for _, child := range v.Children {
		w.lift(cmp.Or(child.Name, name), child.Value)
	}
	words := text.Words(name)
	typ := "String"
	switch {
	case v.Kind == ast.IntValue && !isSetting(name, v.Raw):
		typ = "Int"
	case v.Kind == ast.FloatValue:
		typ = "Float"
	case !isText(v):
		return
	case slices.Contains(words, "id") || slices.Contains(words, "ids"):
		typ = "ID"
	}
	w.Literals = append(w.Literals, v.Raw)
	if w.variables[name] {
		name += strconv.Itoa(len(w.Literals))
	}
	v.Kind, v.Raw = ast.Variable, w.variables.Input(name).Name
	w.operation.VariableDefinitions = append(w.operation.VariableDefinitions, &ast.VariableDefinition{Variable: v.Raw, Type: ast.NonNullNamedType(typ, nil)})
}

// isSetting tells a number that a page's author chose from one that names a record.
func isSetting(name, number string) bool {
	return len(number) <= 4 && slices.ContainsFunc(text.Words(name), func(word string) bool {
		return slices.Contains(strings.Fields("first last limit size count take top max depth width height per"), word)
	})
}

// Action drafts r, without its path. sent holds a value of each variable that
// was seen, for its kind, and answer is the shape of what came back.
func (r *Recorded) Action(sent jsontree.Object, answer jsontree.Value) (spec.Operation, *draft.Omissions) {
	req, omitted := newRequest(), &draft.Omissions{}
	root, checks := "operation", []string{"/data"}
	if first, ok := r.operation.SelectionSet[0].(*ast.Field); ok {
		if root = first.Name; first.Directives == nil {
			checks = []string{"/data/" + first.Alias}
		}
	}
	for _, v := range r.operation.VariableDefinitions {
		required := v.Type.NonNull && v.DefaultValue == nil
		if !omitted.Allows(v.Variable, required) {
			continue
		}
		sample, _ := sent.Get(v.Variable)
		in := draft.InputLike(sample)
		in.Required, in.List = required, v.Type.Elem != nil
		if name := v.Type.Name(); builtinTypes[name] != "" || name == "String" || name == "ID" {
			in.Type = builtinTypes[name]
		} else if sample == nil && (strings.HasSuffix(name, "Input") || strings.HasSuffix(name, "Filter")) {
			in.Type = spec.JSON
		}
		req.declare(v.Variable, root, in)
	}
	effect := types.Write
	if r.operation.Operation == ast.Query {
		effect = types.Read
	}
	op := req.action(cmp.Or(r.Name, root), r.Document, r.Name, effect)
	op.Desc = draft.Phrase(op.Name)
	if effect == types.Read {
		op.Response = &spec.Response{Format: spec.FormatJSON, RequiredPointers: checks}
		draft.Paginate(&op, answer, nil)
	}
	return op, omitted
}
