package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// IsID reports whether s may name a site, an action or an account.
func IsID(s string) bool {
	return s != "" && len(s) <= 64 && 'a' <= s[0] && s[0] <= 'z' && strings.Trim(s,
		"abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// CheckAccount returns bad_request unless name can be an account's.
func CheckAccount(name string) error {
	if IsID(name) {
		return nil
	}
	return types.Errorf(types.BadRequest, "%q cannot be an account's name", text.Line(name, 80)).
		Fix("use lower-case letters, digits and -, starting with a letter")
}

func find[T any](list []T, matches func(*T) bool) *T {
	for i := range list {
		if matches(&list[i]) {
			return &list[i]
		}
	}
	return nil
}

// Operation returns the action called name, or nil.
func (s *Spec) Operation(name string) *Operation {
	return find(s.Operations, func(op *Operation) bool { return op.Name == name })
}

// OperationNames returns the actions' names in order.
func (s *Spec) OperationNames() []string {
	names := make([]string, len(s.Operations))
	for i := range s.Operations {
		names[i] = s.Operations[i].Name
	}
	return names
}

// Model returns the model called name, or nil.
func (s *Spec) Model(name string) *Model {
	return find(s.Models, func(m *Model) bool { return m.Name == name })
}

// BaseOf returns the address that op's path is relative to.
func (s *Spec) BaseOf(op *Operation) string { return cmp.Or(op.BaseURL, s.Site.BaseURL) }

// Format returns the format of op's answer, or "" if it declares none.
func (op *Operation) Format() string {
	if op.Response == nil {
		return ""
	}
	return op.Response.Format
}

// File returns the part of op's body that carries a file, or nil.
func (op *Operation) File() *FilePart {
	if op.Body == nil || op.Body.Multipart == nil {
		return nil
	}
	return op.Body.Multipart.File
}

// Rename gives the site another name, which its stored secrets follow.
func (s *Spec) Rename(name string) {
	s.Site.Name = name
	for i, a := range s.Auth {
		if kind, _ := a.Source(); kind == "store" {
			s.Auth[i].ValueFrom = "store:" + name + "/" + a.Secret()
		}
	}
}

// Excerpt returns the smallest definition in which op runs as it does in s.
func (s *Spec) Excerpt(op *Operation) *Spec {
	if op.AnyPage != "" { // it opens what any read would
		return s
	}
	small := &Spec{Version: s.Version, Site: s.Site, Defaults: s.Defaults, Auth: s.Auth}
	keep := func(op *Operation) {
		if op != nil && small.Operation(op.Name) == nil {
			small.Operations = append(small.Operations, *op)
		}
	}
	keep(op)
	for _, a := range s.Auth {
		if a.Verify != "" {
			keep(s.Operation(a.Verify))
		}
	}
	for i := range s.Operations {
		if change := &s.Operations[i]; change.LooksAt(op) {
			keep(change)
		}
	}
	for i := 0; i < len(small.Operations); i++ {
		kept := small.Operations[i]
		for _, name := range kept.Needs() {
			keep(s.Operation(name))
		}
		for j := range s.Operations {
			if search := &s.Operations[j]; search.Searches(&kept) {
				keep(search)
			}
		}
		if model := s.Model(kept.Model); model != nil && small.Model(kept.Model) == nil {
			small.Models = append(small.Models, *model)
		}
	}
	return small
}

// Without returns a copy of s that lacks the named actions, and whatever cannot
// do without them.
func (s *Spec) Without(gone ...string) *Spec {
	kept := *s
	kept.Auth = slices.Clone(s.Auth)
	kept.Operations = slices.DeleteFunc(slices.Clone(s.Operations), func(op Operation) bool {
		lostStep := slices.ContainsFunc(op.Preflight, func(step Step) bool { return slices.Contains(gone, step.Op) })
		lostCurrent := op.Current != nil && slices.Contains(gone, op.Current.Read)
		return slices.Contains(gone, op.Name) || lostStep || lostCurrent
	})
	for i := range kept.Operations {
		op := &kept.Operations[i]
		if op.Confirm != nil && kept.Operation(op.Confirm.Read) == nil {
			op.Confirm = nil
		}
		op.unshare()
		for _, in := range op.Inputs() {
			if in.Names != nil && kept.Operation(in.Names.Read) == nil {
				in.Names = nil
			}
		}
	}
	for i, a := range kept.Auth {
		if kept.Operation(a.Verify) == nil {
			kept.Auth[i].Verify = ""
		}
	}
	return &kept
}
