package spec

import (
	"cmp"
	"slices"
	"strings"
)

// Needs returns the names of the reads that op runs.
func (op *Operation) Needs() []string {
	var names []string
	for _, name := range op.readNames() {
		names = append(names, *name)
	}
	return names
}

// LooksAt reports whether op is a change that first looks at what read returns.
func (op *Operation) LooksAt(read *Operation) bool {
	if op.Current != nil {
		return op.Current.Read == read.Name
	}
	return op.Form != nil && strings.HasPrefix(op.Form.Page+"?", read.Path+"?")
}

// RenameReads makes op follow the reads that it runs to their new names.
func (op *Operation) RenameReads(renamed map[string]string) {
	op.unshare()
	for _, name := range op.readNames() {
		*name = cmp.Or(renamed[*name], *name)
	}
}

// readNames returns each place where op names another action.
func (op *Operation) readNames() []*string {
	var names []*string
	for i := range op.Preflight {
		if op.Preflight[i].Op != "" {
			names = append(names, &op.Preflight[i].Op)
		}
	}
	if op.Current != nil {
		names = append(names, &op.Current.Read)
	}
	for _, in := range op.Inputs() {
		if in.Names != nil {
			names = append(names, &in.Names.Read)
		}
	}
	if op.Confirm != nil {
		names = append(names, &op.Confirm.Read)
	}
	return names
}

// unshare gives op its own copy of its inputs and of all that names a read, so
// that editing them leaves alone the operation that op was copied from.
func (op *Operation) unshare() {
	op.Preflight = slices.Clone(op.Preflight)
	op.Current, op.Confirm = copyOf(op.Current), copyOf(op.Confirm)
	op.Params, op.Query = slices.Clone(op.Params), slices.Clone(op.Query)
	op.HeaderParams = slices.Clone(op.HeaderParams)
	op.Body = copyOf(op.Body)
	if body := op.Body; body != nil {
		body.JSON, body.Form = slices.Clone(body.JSON), slices.Clone(body.Form)
		body.Multipart = copyOf(body.Multipart)
		if body.Multipart != nil {
			body.Multipart.Fields = slices.Clone(body.Multipart.Fields)
		}
	}
	for _, in := range op.Inputs() {
		in.Names = copyOf(in.Names)
	}
}

func copyOf[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}
