package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

// RenameInputs gives inputs of the action so named other names, and mends all in s
// that refers to them. The site gets the same requests as before.
func (s *Spec) RenameInputs(action string, renamed map[string]string) {
	if len(renamed) == 0 {
		return
	}
	r := newRenaming(renamed)
	for i := range s.Operations {
		op := &s.Operations[i]
		if op.Name == action {
			r.within(op)
		}
		if slices.Contains(op.Needs(), action) {
			r.inCallsOf(op, action)
		}
	}
}

// A renaming puts new names of inputs in place of old ones.
type renaming struct {
	names  map[string]string
	inText *strings.Replacer // {{x}}
	inPath *strings.Replacer // {x}, and so {{x}} too
}

func newRenaming(names map[string]string) renaming {
	var inText, inPath []string
	for from, to := range names {
		inText = append(inText, "{{"+from+"}}", "{{"+to+"}}", "{{"+from+"+", "{{"+to+"+")
		inPath = append(inPath, "{"+from+"}", "{"+to+"}")
	}
	return renaming{names, strings.NewReplacer(inText...), strings.NewReplacer(inPath...)}
}

func (r renaming) name(old string) string { return cmp.Or(r.names[old], old) }

func (r renaming) each(old []string) (names []string) {
	for _, name := range old {
		names = append(names, r.name(name))
	}
	return names
}

// keys renames the inputs that pairs are keyed by.
func (r renaming) keys(pairs []Pair) []Pair {
	pairs = slices.Clone(pairs)
	for i := range pairs {
		pairs[i].Name = r.name(pairs[i].Name)
	}
	return pairs
}

// values renames the placeholders in the values of pairs.
func (r renaming) values(pairs []Pair) []Pair {
	pairs = slices.Clone(pairs)
	for i := range pairs {
		pairs[i].Value = r.inText.Replace(pairs[i].Value)
	}
	return pairs
}

func (r renaming) template(v jsontree.Value) jsontree.Value {
	switch v := v.(type) {
	case jsontree.String:
		return jsontree.String(r.inText.Replace(string(v)))
	case jsontree.Array:
		v = slices.Clone(v)
		for i := range v {
			v[i] = r.template(v[i])
		}
		return v
	case jsontree.Object:
		v = slices.Clone(v)
		for i := range v {
			v[i].Value = r.template(v[i].Value)
		}
		return v
	}
	return v
}

func (r renaming) within(op *Operation) {
	op.unshare()
	for place, in := range op.Inputs() {
		r.input(place, in)
	}
	op.Path, op.Headers = r.inPath.Replace(op.Path), r.values(op.Headers)
	for i, step := range op.Preflight {
		op.Preflight[i].Path, op.Preflight[i].Args = r.inPath.Replace(step.Path), r.values(step.Args)
	}
	if op.Body != nil {
		op.Body.JSONTemplate = r.template(op.Body.JSONTemplate)
	}
	if f := op.Form; f != nil {
		op.Form = new(*f)
		op.Form.Page, op.Form.Selector = r.inPath.Replace(f.Page), r.inPath.Replace(f.Selector)
		op.Form.Button = r.inPath.Replace(f.Button)
	}
	if c := op.Current; c != nil {
		c.Args, c.Values = r.values(c.Args), r.keys(c.Values)
		c.Notes, c.Carry = r.each(c.Notes), r.each(c.Carry)
		if c.NextVersion != "" {
			c.NextVersion = r.name(c.NextVersion)
		} else if version, isRenamed := r.names[c.VersionInput()]; isRenamed {
			c.Version = version
		}
	}
	if c := op.Confirm; c != nil {
		section, input, _ := strings.Cut(c.Match.From, ".")
		c.Args, c.Match.From = r.values(c.Args), section+"."+r.name(input)
	}
	op.Pagination = copyOf(op.Pagination)
	if p := op.Pagination; p != nil {
		p.First = r.inPath.Replace(p.First)
		p.Send = Send{r.name(p.Send.Query), r.name(p.Send.Params), r.name(p.Send.Body)}
	}
}

func (r renaming) input(place Place, in *Input) {
	in.Const, in.Default = r.template(in.Const), r.template(in.Default)
	if in.Names != nil {
		in.Names.Args = r.values(in.Names.Args)
	}
	name, isRenamed := r.names[in.Name]
	if !isRenamed {
		return
	}
	in.Name, in.Wire = name, in.WireName()
	if place == InPath || in.Wire == in.Name {
		in.Wire = ""
	}
}

// inCallsOf renames the arguments that op gives to the read so named.
func (r renaming) inCallsOf(op *Operation, read string) {
	op.unshare()
	for i, step := range op.Preflight {
		if step.Op == read {
			op.Preflight[i].Args = r.keys(step.Args)
		}
	}
	if op.Current != nil && op.Current.Read == read {
		op.Current.Args = r.keys(op.Current.Args)
	}
	if op.Confirm != nil && op.Confirm.Read == read {
		op.Confirm.Args = r.keys(op.Confirm.Args)
	}
	for _, in := range op.Inputs() {
		if in.Names != nil && in.Names.Read == read {
			in.Names.Args = r.keys(in.Names.Args)
		}
	}
}
