// Package merge brings a fresh draft into an installed definition, action by
// action, and keeps what the person has edited.
//
// [Load] the site, make a [Plan] with [Refresh] or [Add], and [Apply] it. Actions
// are matched by what they send, so an installed one keeps its name and the names
// of its inputs.
package merge

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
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

// A Part is a fresh draft from one of a site's sources.
type Part struct {
	*install.Candidate
	// From is the installed site's entry for that source, or nil for a new one.
	From *install.Sources

	added []string // the new actions that it gave
}

// Refresh plans to bring old up to date with parts, and tries the reads that are new.
func Refresh(ctx context.Context, h *home.Home, old *Installed, parts []*Part, p person.Person) (*Plan, error) {
	return newMerge(old, parts).plan(ctx, h, types.StageRefresh, p)
}

type merge struct {
	old      *Installed
	now      map[string]string // the hashes of the installed actions
	deleted  []string          // the drafted actions that the person has taken out
	parts    []*Part
	onlyAdds bool // it is an extension, which drops nothing

	merged *spec.Spec
	lines  []string
	taken  []string // the actions that come from a fresh draft
	added  []string // those of them that are new
	gone   []string
}

func newMerge(old *Installed, parts []*Part) *merge {
	mg := &merge{old: old, now: install.DraftedHashes(old.YAML, old.Spec), parts: parts}
	for _, name := range slices.Sorted(maps.Keys(old.Sources.Drafted)) {
		if mg.now[name] == "" {
			mg.deleted = append(mg.deleted, name)
		}
	}
	return mg
}

func (mg *merge) plan(ctx context.Context, h *home.Home, stage types.Stage, p person.Person) (*Plan, error) {
	mg.combine()
	merged := &install.Candidate{Spec: mg.merged}
	for _, part := range mg.parts {
		merged.Absorb(part.Candidate)
	}
	tries := merged.Trials(h, stage, p)
	if err := mg.tryAdded(ctx, tries); err != nil {
		return nil, err
	}
	c, err := mg.write()
	if err != nil {
		return nil, err
	}
	plan := mg.old.Unchanged()
	plan.Lines, plan.Removed, plan.Merged = mg.lines, tries.Removed, c
	if c == nil {
		return plan, nil
	}
	c.Pages, c.Secrets = merged.Pages, merged.Secrets
	for _, name := range mg.added {
		if op := c.Spec.Operation(name); op != nil {
			plan.Added = append(plan.Added, install.KeptOf(op, tries))
			plan.Lines = append(plan.Lines, "+ "+name+" added: "+install.Describe(op))
		}
	}
	for _, reach := range install.NewReach(mg.old.Spec, c.Spec) {
		plan.Lines = append(plan.Lines, "! "+reach)
	}
	return plan, nil
}

// resultOf returns how an installed action did in its check, if there was one.
func (mg *merge) resultOf(name string) trial.Result {
	if check := mg.old.Check; check != nil {
		if i := slices.IndexFunc(check.Results, func(r trial.Result) bool { return r.Action == name }); i >= 0 {
			return check.Results[i]
		}
	}
	return trial.Result{Status: trial.Skipped}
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
	again := map[string]*spec.Spec{} // by an installed action's name, the draft that has it anew
	for _, part := range mg.parts {
		drafted := mg.align(part)
		for _, op := range drafted.Operations {
			if mg.now[op.Name] != "" {
				again[op.Name] = drafted
			} else if mg.isWorthAdding(&op) {
				merged.Operations = append(merged.Operations, mg.take(drafted, op))
				part.added = append(part.added, op.Name)
			}
		}
		mg.added = append(mg.added, part.added...)
		if part.Sources != nil { // an agent's draft counts as written by hand
			mg.taken = append(mg.taken, part.added...)
		}
	}
	for i, op := range old.Operations {
		if !mg.onlyAdds || again[op.Name] != nil {
			mg.update(i, again[op.Name])
		}
	}
}

func (mg *merge) isWorthAdding(op *spec.Operation) bool {
	if op.AnyPage != "" { // it goes only with an action that is about a page
		return slices.ContainsFunc(mg.merged.Operations, draft.UsesPage)
	}
	return !webpage.ChecksTitleOnly(op)
}

// update replaces or drops the ith installed action, if need be. drafted has its new
// version, or is nil.
func (mg *merge) update(i int, drafted *spec.Spec) {
	op := &mg.old.Spec.Operations[i]
	failed := mg.resultOf(op.Name).Verdict() == trial.SiteChanged
	switch {
	case mg.edited(op.Name):
		mg.note("=", op.Name, "kept as you edited it")
	case drafted == nil && mg.old.Sources.RestsOnPages(op.Name): // no source could have drafted it
	case drafted == nil && failed && !mg.neededByEdited(op.Name):
		mg.gone = append(mg.gone, op.Name)
		mg.note("-", op.Name, "dropped: the site no longer has it")
	case drafted != nil:
		fresh := keepCalls(op, *drafted.Operation(op.Name))
		keys := differences(mg.old.Spec, op, drafted, &fresh)
		if keys == nil {
			return
		}
		mg.merged.Operations[i] = mg.take(drafted, fresh)
		mg.taken = append(mg.taken, op.Name)
		changed := strings.Join(keys, ", ")
		if lost := lostInputs(op, &fresh); lost != nil {
			changed += "; it no longer takes " + strings.Join(lost, ", ")
		}
		mg.note("~", op.Name, "changed: %s", changed)
	}
}

func (mg *merge) neededByEdited(name string) bool {
	return slices.ContainsFunc(mg.old.Spec.Operations, func(op spec.Operation) bool {
		return mg.edited(op.Name) && slices.Contains(op.Needs(), name)
	})
}

// take returns op for the merged definition, and brings its model and auth along.
func (mg *merge) take(drafted *spec.Spec, op spec.Operation) spec.Operation {
	merged := mg.merged
	for _, auth := range drafted.AuthsOf(&op) {
		if !slices.ContainsFunc(merged.Auth, func(have spec.Auth) bool { return have.Name == auth.Name }) {
			merged.Auth = append(merged.Auth, *auth)
		}
	}
	model := drafted.Model(op.Model)
	if model == nil {
		return op
	}
	shared := slices.ContainsFunc(merged.Operations, func(other spec.Operation) bool {
		return other.Model == op.Model && other.Name != op.Name
	})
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

// tryAdded tries each new read once, and leaves out those that fail. A refresh,
// which nobody has asked for new actions, adds only while the site answers.
func (mg *merge) tryAdded(ctx context.Context, t *trial.Batch) error {
	isUnreachable := mg.old.Unchanged().Before.Verdict == trial.Unreachable
	for _, name := range mg.added {
		op := mg.merged.Operation(name)
		if policy.IsRead(op) {
			t.TryOne(ctx, op)
		}
		failed := slices.ContainsFunc(t.Removed, func(r trial.Removed) bool { return r.Name == name })
		// A template's read is known to be right, and its changes may rest on it.
		isVouchedFor := mg.old.Sources.Template != "" && t.Status[name] == trial.AwaitsSignIn
		isUnproven := t.Waiting && !isVouchedFor && trial.WhyUntriable(op) == "" && t.Status[name] != string(types.OK)
		if failed || !mg.onlyAdds && (isUnproven || isUnreachable) {
			mg.gone = append(mg.gone, name)
		}
	}
	return ctx.Err()
}

// write returns the merged definition, if it differs from the installed one.
func (mg *merge) write() (*install.Candidate, error) {
	source := mg.old.YAML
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
	c.Sources = mg.sourcesOf(c)
	mg.noteOwners(c)
	return c, nil
}

// sourcesOf returns the installed sources, as they are to be beside the merged definition c.
func (mg *merge) sourcesOf(c *install.Candidate) *install.Sources {
	from := *mg.old.Sources
	from.Drafted, from.Sends = maps.Collect(maps.All(from.Drafted)), maps.Collect(maps.All(from.Sends))
	for name, hash := range install.DraftedHashes(c.YAML, c.Spec) {
		if slices.Contains(mg.taken, name) || from.Drafted[name] != "" && !mg.edited(name) {
			from.Drafted[name], from.Sends[name] = hash, draft.Signature(c.Spec, c.Spec.Operation(name))
		}
	}
	for name := range from.Drafted {
		if c.Spec.Operation(name) == nil && !slices.Contains(mg.deleted, name) {
			delete(from.Drafted, name)
			delete(from.Sends, name)
		}
	}
	return &from
}
