package spec

import (
	"slices"

	"github.com/itda-go/itda/types/jsontree"
)

// Unsent returns the names of the inputs that op takes from a caller and puts in
// no request: one under params, or under body.json beside a json_template, that
// no placeholder names. As a filter, such an input would filter nothing.
func (s *Spec) Unsent(op *Operation) []string {
	var unsent []string
	var used map[*Input]bool
	for place, in := range op.Inputs() {
		needsPlaceholder := place == InPath || place == InJSON && op.Body.JSONTemplate != nil
		if !needsPlaceholder || in.Const != nil || in.FromStep() {
			continue
		}
		if used == nil {
			used = s.referredInputs(op)
		}
		if !used[in] {
			unsent = append(unsent, in.Name)
		}
	}
	return unsent
}

// referredInputs returns the inputs that a placeholder names in one of the
// requests that op makes.
func (s *Spec) referredInputs(op *Operation) map[*Input]bool {
	paths := []string{op.Path}
	pairs := slices.Concat(s.Defaults.Headers, op.Headers)
	var templates jsontree.Array
	for _, in := range op.Inputs() {
		templates = append(templates, in.Preset())
	}
	for _, step := range op.Preflight {
		paths, pairs = append(paths, step.Path), append(pairs, step.Args...)
	}
	if op.Body != nil {
		templates = append(templates, op.Body.JSONTemplate)
	}
	if op.Pagination != nil {
		paths = append(paths, op.Pagination.First)
	}
	if op.Form != nil {
		paths = append(paths, op.Form.Page, op.Form.Selector, op.Form.Button)
	}
	if op.Current != nil {
		pairs = append(pairs, op.Current.Args...)
	}
	if op.Confirm != nil {
		pairs = append(pairs, op.Confirm.Args...)
	}
	var names []string
	for _, path := range paths {
		names = append(names, PathPlaceholders(path)...)
	}
	for _, pair := range pairs {
		names = append(names, Placeholders(pair.Value)...)
	}
	jsontree.Walk(templates, func(_ string, v jsontree.Value) {
		if text, ok := v.(jsontree.String); ok {
			names = append(names, Placeholders(string(text))...)
		}
	})
	slices.Sort(names)
	used := map[*Input]bool{}
	for _, name := range slices.Compact(names) {
		_, in := op.Input(name)
		used[in] = true
	}
	return used
}
