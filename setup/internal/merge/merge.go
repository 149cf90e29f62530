// Package merge brings a fresh draft into an installed definition, action by
// action, and keeps what the person has edited.
package merge

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/yamltree"
)

// Installed is a site as it is before a refresh.
type Installed struct {
	Spec    *spec.Spec
	YAML    []byte
	Sources *install.Sources
	Results []trial.Result // of its check
	Verdict trial.Verdict
}

// Into merges fresh into old, and tries the reads that are new. It returns a
// line for each difference, and the merged definition, or nil if that is old's.
func Into(ctx context.Context, h *home.Home, old Installed, fresh *install.Candidate, p person.Person) ([]string, *install.Candidate, error) {
	mg := &merge{old: old, now: install.DraftedHashes(old.YAML, old.Spec), fresh: fresh}
	mg.combine()
	merged := &install.Candidate{Spec: mg.merged, PublicOnly: fresh.PublicOnly, Stopped: fresh.Stopped}
	mg.tryAdded(ctx, merged.Trials(h, types.StageRefresh, p))
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	c, err := mg.write(old.YAML)
	return mg.lines, c, err
}

type merge struct {
	old   Installed
	now   map[string]string // the hashes of the installed actions
	fresh *install.Candidate

	merged *spec.Spec
	lines  []string
	taken  []string // the actions that come from the fresh draft
	added  []string // those of them that are new
	gone   []string
}

func (mg *merge) edited(name string) bool { return mg.now[name] != mg.old.Sources.Drafted[name] }

func (mg *merge) note(mark, name, format string, args ...any) {
	mg.lines = append(mg.lines, mark+" "+name+" "+fmt.Sprintf(format, args...))
}

// combine builds the merged definition, with every new action still in it.
func (mg *merge) combine() {
	old := mg.old.Spec
	merged := *old
	merged.Operations, merged.Models, merged.Auth = slices.Clone(old.Operations), slices.Clone(old.Models), slices.Clone(old.Auth)
	mg.merged = &merged
	drafted := mg.align()
	for i, op := range old.Operations {
		again := drafted.Operation(op.Name)
		failed := slices.ContainsFunc(mg.old.Results, func(r trial.Result) bool { return r.Action == op.Name && r.Verdict() == trial.SiteChanged })
		switch {
		case mg.edited(op.Name):
			mg.note("=", op.Name, "kept as you edited it")
		case again == nil && slices.Contains(mg.old.Sources.FromPages, op.Name): // no source could have drafted it
		case again == nil && failed && !mg.neededByEdited(op.Name):
			mg.gone = append(mg.gone, op.Name)
			mg.note("-", op.Name, "dropped: the site no longer has it")
		case again != nil:
			if parts := differences(old, &op, drafted, again); parts != nil {
				merged.Operations[i] = mg.take(drafted, *again)
				mg.note("~", op.Name, "changed: %s", strings.Join(parts, ", "))
			}
		}
	}
	for _, op := range drafted.Operations {
		if _, deletedByHand := mg.old.Sources.Drafted[op.Name]; old.Operation(op.Name) == nil && !deletedByHand && !webpage.ChecksTitleOnly(&op) {
			merged.Operations, mg.added = append(merged.Operations, mg.take(drafted, op)), append(mg.added, op.Name)
		}
	}
}

func (mg *merge) neededByEdited(name string) bool {
	return slices.ContainsFunc(mg.old.Spec.Operations, func(op spec.Operation) bool {
		return mg.edited(op.Name) && slices.Contains(op.Needs(), name)
	})
}

// align returns the fresh draft in the installed definition's terms: under its
// address, and with its name for a request that it already has.
func (mg *merge) align() *spec.Spec {
	old, drafted := mg.old.Spec, *mg.fresh.Spec
	drafted.Operations = slices.Clone(drafted.Operations)
	placer := draft.Draft{Spec: &spec.Spec{Site: old.Site}}
	renamed := map[string]string{}
	for i := range drafted.Operations {
		op := &drafted.Operations[i]
		base := drafted.BaseOf(op)
		op.BaseURL = ""
		placer.Place(op, base)
		twin := slices.IndexFunc(old.Operations, func(was spec.Operation) bool {
			return was.AnyPage == op.AnyPage && was.Method == op.Method && was.Path == op.Path && was.BaseURL == op.BaseURL && drafted.Operation(was.Name) == nil
		})
		if twin >= 0 && old.Operation(op.Name) == nil {
			renamed[op.Name], op.Name = old.Operations[twin].Name, old.Operations[twin].Name
		}
	}
	for i := range drafted.Operations {
		drafted.Operations[i].RenameReads(renamed)
	}
	return &drafted
}

// take returns op for the merged definition, and brings its model and auth along.
func (mg *merge) take(drafted *spec.Spec, op spec.Operation) spec.Operation {
	merged := mg.merged
	mg.taken = append(mg.taken, op.Name)
	for _, auth := range drafted.AuthsOf(&op) {
		if !slices.ContainsFunc(merged.Auth, func(have spec.Auth) bool { return have.Name == auth.Name }) {
			merged.Auth = append(merged.Auth, *auth)
		}
	}
	model := drafted.Model(op.Model)
	if model == nil {
		return op
	}
	shared := slices.ContainsFunc(merged.Operations, func(other spec.Operation) bool { return other.Model == op.Model && other.Name != op.Name })
	if have := merged.Model(op.Model); have != nil && !shared {
		*have = *model
	} else {
		op.Model = (&draft.Draft{Spec: merged}).AddModel(*model)
	}
	return op
}

// differences names the keys in which two versions of an action differ. A new
// wording alone is no reason to rewrite one: a page's title may change daily.
func differences(oldSpec *spec.Spec, old *spec.Operation, newSpec *spec.Spec, fresh *spec.Operation) []string {
	was, is := partsOf(old), partsOf(fresh)
	var keys []string
	for _, key := range slices.Concat(was.Keys(), is.Keys()) {
		before, _ := was.Get(key)
		after, _ := is.Get(key)
		same := reflect.DeepEqual(before, after)
		if key == "model" { // under whatever name
			same = reflect.DeepEqual(fieldsOf(oldSpec, old), fieldsOf(newSpec, fresh))
		}
		if !same && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if !slices.ContainsFunc(keys, func(key string) bool { return key != "desc" && key != "evidence" }) {
		return nil
	}
	return keys
}

// partsOf returns op by the keys that it is written with.
func partsOf(op *spec.Operation) jsontree.Object {
	written, _ := yamltree.Parse(op.YAML()) // what itda writes, it reads
	parts, _ := written.Items[0].JSON().(jsontree.Object)
	return parts
}

func fieldsOf(s *spec.Spec, op *spec.Operation) []spec.ModelField {
	if model := s.Model(op.Model); model != nil {
		return model.Fields
	}
	return nil
}

// tryAdded tries each new read once, and keeps it only if it answers. What cannot
// be tried is added only while the site is there to be drafted.
func (mg *merge) tryAdded(ctx context.Context, t *trial.Batch) {
	for _, name := range mg.added {
		op := mg.merged.Operation(name)
		triable := trial.WhyUntriable(op) == ""
		if triable {
			t.TryOne(ctx, op)
		}
		// A template's read is known to be right, and its changes may rest on it.
		isVouchedFor := mg.old.Sources.Template != "" && t.Status[name] == trial.AwaitsSignIn
		if triable && t.Status[name] != string(types.OK) && !isVouchedFor || mg.old.Verdict == trial.Unreachable {
			mg.gone = append(mg.gone, name)
		} else {
			mg.note("+", name, "added: %s", op.Desc)
		}
	}
}

// write returns the merged definition, if it differs from source.
func (mg *merge) write(source []byte) (*install.Candidate, error) {
	merged := mg.merged.Without(mg.gone...)
	// Models and auth entries come along only with an action that stays.
	old := mg.old.Spec
	usedBy := func(uses func(spec.Operation) bool) bool { return slices.ContainsFunc(merged.Operations, uses) }
	merged.Models = slices.DeleteFunc(merged.Models, func(model spec.Model) bool {
		return old.Model(model.Name) == nil && !usedBy(func(op spec.Operation) bool { return op.Model == model.Name })
	})
	sent := map[string]bool{}
	for i := range merged.Operations {
		for _, auth := range merged.AuthsOf(&merged.Operations[i]) {
			sent[auth.Name] = true
		}
	}
	added := slices.DeleteFunc(merged.Auth[len(old.Auth):], func(a spec.Auth) bool { return !sent[a.Name] })
	merged.Auth = append(merged.Auth[:len(old.Auth)], added...)
	yaml, err := splice.Update(source, merged)
	if err != nil || bytes.Equal(yaml, source) {
		return nil, err
	}
	c, err := install.NewCandidate(yaml)
	if err != nil {
		return nil, types.Errorf(types.Conflict, "the new draft does not fit with the actions that you edited: %w", err).
			Fix("edit the definition by hand, or set the site up again with --force")
	}
	from := *mg.old.Sources
	from.OnlyGiven = mg.fresh.SignedIn == trial.Withheld
	from.Drafted = maps.Collect(maps.All(from.Drafted))
	for name, hash := range install.DraftedHashes(yaml, c.Spec) {
		if slices.Contains(mg.taken, name) || !mg.edited(name) {
			from.Drafted[name] = hash
		}
	}
	maps.DeleteFunc(from.Drafted, func(name, _ string) bool { return slices.Contains(mg.gone, name) })
	c.Sources, c.Pages = &from, mg.fresh.Pages
	return c, nil
}
