package kb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A Rule is a kind of [Gap].
type Rule string

// The rules.
const (
	readFailing            Rule = "read_failing"
	flappingRead           Rule = "flapping_read"
	artifactChanged        Rule = "artifact_changed"
	artifactMissing        Rule = "artifact_missing"
	readNeedsInput         Rule = "read_needs_input"
	endpointUntried        Rule = "endpoint_untried"
	findingWithoutEvidence Rule = "finding_without_evidence"
	danglingEdge           Rule = "dangling_edge"
	UnsafeChange           Rule = "unsafe_change" // package policy judges it, so Gaps never gives it
)

// The priorities of a [Gap].
const (
	Broken  = 1
	Untried = 2
	Minor   = 3
)

// A Gap is something about a site that is worth a look.
type Gap struct {
	Rule     Rule          `json:"rule"`
	Subject  string        `json:"subject"`
	Priority int           `json:"priority"`
	Reason   string        `json:"reason"`
	Remedy   remedy.Advice `json:"remedy"`
	// Routine is set if ordinary use closes the gap, so that it calls for nothing on a new site.
	Routine bool `json:"-"`
}

// Gaps runs the rules over site and returns what they find, worst first. def is
// nil if the site's definition is gone or does not load.
func (b *Base) Gaps(ctx context.Context, site string, def *spec.Spec) ([]Gap, error) {
	s := gapFinder{Base: b, site: site, def: def, gaps: []Gap{}}
	steps := []func(context.Context) error{s.artifacts, s.notes}
	if def != nil {
		s.actions = map[string]*spec.Operation{}
		for i := range def.Operations {
			s.actions[def.Operations[i].Name] = &def.Operations[i]
		}
		steps = append(steps, s.tries, s.edges)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(s.gaps, func(a, b Gap) int { return cmp.Compare(a.Priority, b.Priority) })
	return s.gaps, nil
}

// A gapFinder gathers one site's gaps.
type gapFinder struct {
	*Base
	site    string
	def     *spec.Spec
	actions map[string]*spec.Operation
	gaps    []Gap
}

func (s *gapFinder) report(rule Rule, priority int, subject string, step remedy.Step, reason string, args ...any) {
	s.gaps = append(s.gaps, Gap{
		Rule: rule, Subject: subject, Priority: priority,
		Reason: subject + " " + fmt.Sprintf(reason, args...), Remedy: step.Advice(),
	})
}

// markRoutine marks the gap that was reported last.
func (s *gapFinder) markRoutine() { s.gaps[len(s.gaps)-1].Routine = true }

func (s *gapFinder) artifacts(ctx context.Context) error {
	recorded, err := facts[string](ctx, s.db, s.site, artifactFact)
	if err != nil {
		return err
	}
	now, err := s.hashArtifacts(s.site)
	for _, name := range slices.Backward(subjects(recorded)) {
		switch {
		case now[name] == "" && name == specFile:
			s.report(artifactMissing, Broken, name, remedy.Remove(s.site),
				"is gone; put it back, or remove what is left of the site")
		case now[name] == "":
			s.report(artifactMissing, Broken, name, remedy.Check(s.site), "is gone")
		case now[name] != recorded[name]:
			s.report(artifactChanged, Broken, name, remedy.Check(s.site),
				"has changed since itda last wrote or checked it")
		}
	}
	return err
}

func (s *gapFinder) notes(ctx context.Context) error {
	notes, err := s.Notes(ctx, s.site)
	for _, n := range notes {
		if n.Evidence == "" {
			s.report(findingWithoutEvidence, Minor, n.Subject, remedy.Describe(s.site, ""),
				"has a note with no evidence: %s", n.Text)
		}
	}
	return err
}

func (s *gapFinder) tries(ctx context.Context) error {
	histories, err := s.histories(ctx, s.site)
	if err != nil {
		return err
	}
	needs, err := s.Needs(ctx, s.def)
	for i := range s.def.Operations {
		op, supplier := &s.def.Operations[i], Supplier{}
		for _, need := range needs[op.Name] { // of several inputs the last is the most particular
			best := need.Sources[0]
			isListOfIt := supplier.Pointer == "" && !IsSearch(s.actions[best.Action]) // a search may find anything
			if best.Pointer != "" || isListOfIt {
				supplier = Supplier{From: best.Action, Pointer: best.Pointer, Input: need.Input}
			}
		}
		s.judge(op, histories[op.Name], supplier)
	}
	return err
}

func (s *gapFinder) judge(op *spec.Operation, h history, supplier Supplier) {
	needs, recent := strings.Join(op.RequiredInputs(), ", "), h.recent()
	switch {
	case op.AnyPage != "": // how one page went says nothing of the next
	case !s.reads(op):
		if len(h) == 0 {
			s.report(endpointUntried, Minor, op.Name, remedy.Describe(s.site, op.Name), "has never been tried")
			s.markRoutine()
		}
	case h.failing():
		s.report(readFailing, Broken, op.Name, mendStep(s.site, op, h[0]),
			"failed every recent try (%d), last with %s", len(recent), h[0])
	case h.flapping():
		s.report(flappingRead, Broken, op.Name, tryStep(s.site, op),
			"failed %d of its last %d tries", recent.failures(), len(recent))
	case len(h) > 0:
	case supplier.From != "":
		given := supplier.Input
		if given == needs {
			given = "it"
		}
		if supplier.Pointer != "" {
			given += " at " + supplier.Pointer
		}
		callList := callStep(s.site, s.actions[supplier.From])
		s.report(readNeedsInput, Untried, op.Name, callList, "needs %s; %s gives %s", needs, supplier.From, given)
		s.markRoutine()
	case needs != "":
		s.report(readNeedsInput, Untried, op.Name, callStep(s.site, op),
			"needs %s, which no list read is known to give", needs)
		if IsSearch(op) { // its words come from the caller
			s.markRoutine()
		}
	default:
		s.report(endpointUntried, Untried, op.Name, tryStep(s.site, op), "has never been tried")
	}
}

// edges finds the suppliers that were learned and have since lost an end.
func (s *gapFinder) edges(ctx context.Context) error {
	learned, err := facts[Supplier](ctx, s.db, s.site, feedFact)
	if err != nil {
		return err
	}
	shapes, err := s.shapes(ctx, s.site)
	for _, subject := range subjects(learned) {
		f := learned[subject]
		switch from, to := s.actions[f.From], s.actions[f.To]; {
		case from == nil:
			s.report(danglingEdge, Minor, subject, remedy.Check(s.site), "came from %s, which is gone", f.From)
		case to == nil || !slices.ContainsFunc(to.CallerInputs(), func(in spec.Input) bool { return in.Name == f.Input }):
			s.report(danglingEdge, Minor, subject, remedy.Check(s.site), "came from %s, but is gone", f.From)
		case !slices.Contains(recordFields(s.def, from, shapes[f.From]), f.Pointer):
			s.report(danglingEdge, Minor, subject, remedy.Check(s.site),
				"came from %s, which no longer gives %s", f.From, f.Pointer)
		}
	}
	return err
}
