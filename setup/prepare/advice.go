package prepare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxFeedback = 8

// format is enough of a definition for an agent that has no other guide.
const format = `spec is YAML like: {site: {name: %s, title: …, base_url: "%s"}, operations: [{name: get-item, desc: …, method: GET, path: "/items/{id}", ` +
	`effect: read, params: {id: {type: int}}, query: {q: {type: string}}, response: {format: json}}, ` +
	`{name: create-item, desc: …, method: POST, path: /items, effect: write, body: {json: {title: {required: true}}}}]}`

func (r *Result) tell(kind, subject, reason string, next *Call) {
	r.Feedback = append(r.Feedback, Feedback{kind, text.Line(subject, 200), text.Line(reason, 400), next})
}

// repair returns the call that corrects a proposal, or nil if no round is left.
func (s *session) repair() *Call {
	if s.left.RepairRounds == 0 {
		return nil
	}
	return &Call{Op: Propose, Session: s.id}
}

// advice returns the step to take after c, which ended with err.
func (s *session) advice(c Call, err error) Feedback {
	step := func(kind, reason string, next *Call) Feedback {
		if next != nil {
			next.Session = s.id
		}
		return Feedback{kind, s.name, reason, next}
	}
	var install *Call
	if s.needProposal() == nil {
		install = &Call{Op: Install}
	}
	switch e := types.AsError(err); {
	case s.block() != nil && s.outcome == nil:
		return step("blocked", "the site refuses itda: pause, and tell the person", nil)
	case e == nil:
	case e.Code == types.BudgetExhausted && s.proposal == nil && s.left.Calls > 0:
		return step(string(e.Code), "propose from the evidence so far, or stop", &Call{Op: Propose})
	case e.Code == types.BudgetExhausted || e.Code == types.RoundLimit:
		return step(string(e.Code), e.Remedy, install)
	case e.Code == types.SiteExists:
		return step(string(e.Code), e.Remedy, &Call{Op: Install, Extend: true})
	case e.Code == types.AuthRequired && c.Op == Read:
		return step(string(e.Code), e.Remedy, &Call{Op: Session, Step: StepInspect})
	case c.Op == Propose || e.Code == types.NoActions || e.Code == types.NothingWorks:
		return step(string(e.Code), e.Remedy, s.repair())
	case c.Op == Recon || c.Op == Install:
		return step(string(e.Code), e.Remedy, nil)
	}
	reason, next := s.nextStep(install)
	return step("next", reason, next)
}

func (s *session) nextStep(install *Call) (reason string, next *Call) {
	switch {
	case s.outcome != nil:
		return "the site is installed: call its actions, and tell the person that each change will ask for their approval", nil
	case s.left.Calls == 0:
		return "no call is left: install what is kept, or stop", install
	case !s.reconDone && s.proposal == nil:
		return "have itda read the page, the docs that it links and any API description", &Call{Op: Recon}
	case install == nil:
		return s.towardProposal()
	}
	if checks := s.plan(); checks != nil && s.left.CheckRequests > 0 {
		return "try the reads; a $result input takes a value from an earlier check's answer", &Call{Op: Verify, Checks: checks}
	}
	if !s.reviewed {
		return "see which documented routes are not covered", &Call{Op: Review}
	}
	if needy := s.untried(); needy != nil && s.left.CheckRequests > 0 {
		return "install what is kept; these reads are untried, unless you first verify them with inputs: " + text.Line(strings.Join(needy, ", "), 200), install
	}
	return "install what is kept, less any read that failed its check", install
}

func (s *session) towardProposal() (reason string, next *Call) {
	candidates, documented := len(s.candidates().Spec.Operations) > 0, slices.ContainsFunc(s.routes, (*endpoint).isDocumented)
	if unread := s.unreadDocs(); !documented && unread != nil {
		return "no route is known yet, and this documentation has not been read", &Call{Op: Read, URL: unread[0].ID}
	}
	switch {
	case s.proposal != nil && s.left.RepairRounds == 0:
		return "nothing is kept and no round is left: stop, and tell the person", nil
	case !candidates && !documented:
		return "nothing to draft from yet: give url, if you know where the docs are; else tell the person to " + remedy.Record("").String(), &Call{Op: Read}
	}
	baseURL := s.origin()
	if len(s.bases) > 0 {
		baseURL = s.baseURL(s.bases[0])
	}
	return "write spec from the routes; use_recon adds the candidates to it, and needs no spec. " + fmt.Sprintf(format, s.name, baseURL),
		&Call{Op: Propose, UseRecon: candidates}
}

// untried returns the names of the kept reads that have not been checked.
func (s *session) untried() []string {
	var names []string
	for i := range s.proposal.Operations {
		if op := &s.proposal.Operations[i]; isRead(op) && s.lastTrial(op) == nil {
			names = append(names, op.Name)
		}
	}
	return names
}

// plan returns checks for the untried reads that need no input, or whose inputs
// an answer so far can supply.
func (s *session) plan() []Check {
	var answered []*attempt
	for i := range s.proposal.Operations {
		if t := s.lastTrial(&s.proposal.Operations[i]); t != nil && t.err == nil {
			answered = append(answered, t)
		}
	}
	var checks []Check
	for _, name := range s.untried() {
		op := s.proposal.Operation(name)
		c := Check{Action: name}
		for _, input := range op.RequiredInputs() {
			if reference := s.supply(op, input, answered); reference != "" {
				c.Inputs = c.Inputs.With(input, jsontree.String(reference))
			}
		}
		if len(c.Inputs) == len(op.RequiredInputs()) {
			if checks = append(checks, c); len(checks) == maxChecks {
				break
			}
		}
	}
	return checks
}

// supply returns the $result that gives op a path input: a field of the first
// record of the list whose path leads up to it, as /items does to /items/{id}.
func (s *session) supply(op *spec.Operation, input string, answered []*attempt) string {
	above, _, inPath := strings.Cut(op.Path, "/{"+input+"}")
	for _, t := range answered {
		listPath, _ := route.CutExtension(strings.TrimSuffix(s.proposal.Operation(t.Action).Path, "/"))
		records, at, _ := shape.Records(t.data)
		if !inPath || listPath != above || len(records) == 0 || !shape.IsList(t.data) {
			continue
		}
		for _, field := range append([]string{input}, text.Words(input)...) {
			pointer := jsontree.Join(at+"/0", field)
			// The shape has no key that is data, so a pointer into it is safe to show.
			if _, ok := jsontree.Find(shape.Of(t.data), pointer); ok {
				return resultPrefix + t.Action + ":" + pointer
			}
		}
	}
	return ""
}
