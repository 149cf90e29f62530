package runtime

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/internal/outcome"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

// conclude says how a change ended, from what SendOnce returned for it. After a
// doubt the error comes beside the result that stands if the change is found.
func (c *call) conclude(
	ctx context.Context, sent *net.Request, isGraphQL bool, resp *net.Response, err error,
) (*Result, error) {
	if err != nil {
		return nil, c.answered(resp, err)
	}
	if resp.Status/100 == 2 && c.op.Format() == spec.FormatFile { // a download that counts as a change
		result, err := c.save(resp, bytes.NewReader(resp.Body))
		if err != nil {
			return nil, c.answered(resp, net.OutcomeUnknown(err))
		}
		return result, c.answered(resp, nil)
	}
	ctx = context.WithoutCancel(ctx)
	c.hide(resp.Cookies)
	change := c.describeChange(sent)
	var data jsontree.Value
	var verdict outcome.Verdict
	if resp.Status/100 == 3 {
		data = jsontree.Object{{Key: "location", Value: jsontree.String(location(resp))}}
		verdict = c.judgeRedirect(ctx, change, sent, resp)
	} else if data, verdict, err = c.judgeAnswer(change, resp, isGraphQL); err != nil {
		return nil, c.answered(resp, err)
	}
	c.wasAnswerSilent = verdict.IsSilent
	err = c.answered(resp, c.errorFor(ctx, verdict, sent, resp))
	if err != nil && types.CodeOf(err) != types.OutcomeUnknown {
		return nil, err
	}
	if c.replaced != nil {
		c.replaced.answer = data
	}
	_, list, _ := shape.Records(data)
	result, _ := c.present(ctx, data, list, paging.Rest{}) // it does not fail once a change has left
	return result, err
}

func location(resp *net.Response) string {
	if target := resp.Location(); target != nil {
		return target.String()
	}
	return ""
}

// describeChange gathers what the caller set, and the page that it was set on.
func (c *call) describeChange(sent *net.Request) outcome.Change {
	var values jsontree.Object
	set := c.given
	if c.replaced != nil {
		set = c.edited
	}
	for _, m := range set {
		switch place, in := c.op.Input(m.Key); {
		case in != nil && place != spec.InPath:
			values = values.With(in.WireName(), m.Value)
		case in == nil && (c.op.File() == nil || c.op.File().From != m.Key): // a field under its own name
			values = values.With(m.Key, m.Value)
		}
	}
	change := outcome.Of(sent.URL, values)
	change.MustRedirect = c.op.Response != nil && c.op.Response.Redirects
	if c.replaced != nil && !c.replaced.has(c.edited) { // else the same form is what success looks like
		if f, isForm := c.replaced.composer.(*formChange); isForm {
			change.Form = f.found
		}
	}
	if before := c.lastPage; before != nil {
		change.Before = answerOf(before).HTML()
	}
	return change
}

// judgeAnswer reads a 2xx answer. Its error is a failure that the definition
// declares, a challenge that says so itself, or an answer that fails the checks.
func (c *call) judgeAnswer(
	change outcome.Change, resp *net.Response, isGraphQL bool,
) (jsontree.Value, outcome.Verdict, error) {
	var verdict outcome.Verdict
	answer := answerOf(resp)
	if notice.ChallengeInHeader(resp.Header) != "" {
		return nil, verdict, resp.RefusalInBody()
	}
	if err := c.reportedFailure(answer, isGraphQL); types.CodeOf(err) == types.QueryFailed {
		return nil, verdict, net.OutcomeUnknown(err)
	} else if err != nil {
		return nil, verdict, err
	}
	data, err := c.extract(resp, answer)
	// Any other 2xx is the site's own word that it has acted.
	if resp.Status == http.StatusOK {
		verdict = c.judgeBody(change, resp, answer, err == nil && proves(c.op.Response, data))
	}
	mayBeAnything := c.op.Format() == "" && types.CodeOf(err) == types.ResponseMismatch
	isRefusal := verdict.Kind == outcome.Refused || verdict.Reason == outcome.ReasonSignIn
	if err != nil && !mayBeAnything && !isRefusal {
		return nil, verdict, net.OutcomeUnknown(err)
	}
	return data, verdict, nil
}

func (c *call) judgeBody(
	change outcome.Change, resp *net.Response, answer *extract.Answer, isProven bool,
) outcome.Verdict {
	var looks types.Code
	if !isProven {
		looks = types.CodeOf(resp.RefusalInBody())
	}
	whole, isJSON := answer.JSON(nil)
	// A rule for pages says nothing of the JSON or the text that a form may be answered with.
	isForData := func(rule spec.FailureRule) bool { return rule.Selector == "" }
	hasRules := c.op.Response != nil && slices.ContainsFunc(c.op.Response.FailsWhen, isForData)
	switch shown := answer.HTML(); {
	case isJSON && looks == types.AuthRequired:
		return change.JudgeSignInJSON(whole)
	case isJSON && !hasRules && !change.MustRedirect:
		return change.JudgeJSON(c.redactor.JSON(whole))
	case isJSON, shown == nil && hasRules:
		return change.JudgeOther()
	case shown == nil:
		return change.JudgeText(page.Decode(resp.Body, resp.Header.Get("Content-Type")))
	case !isProven && notice.AsksToSignIn(shown):
		return change.JudgeSignInPage(shown)
	case looks == types.BlockedBySite:
		return change.JudgeChallenge(shown)
	default:
		return change.JudgePage(shown)
	}
}

// errorFor returns the error that a verdict stands for, or nil.
func (c *call) errorFor(ctx context.Context, v outcome.Verdict, sent *net.Request, resp *net.Response) error {
	if v.Reason == outcome.ReasonSignIn {
		switch c.verify(ctx) { // it knows better than any page's looks
		case alive:
			v.Kind = outcome.Doubtful
		case dead:
			v.Kind = outcome.Refused
		}
	}
	details := types.Details{UpstreamStatus: resp.Status, Reason: v.Reason, SiteMessage: c.quote(v.Said)}
	switch {
	case v.Kind == outcome.Accepted:
		return nil
	case v.Kind == outcome.Doubtful:
		e := types.AsError(net.OutcomeUnknown(errors.New(v.Why)))
		return e.With(details)
	case v.Reason == outcome.ReasonSignIn:
		e := types.Errorf(types.AuthRequired, "%s asks for a sign-in instead of applying the change", sent.URL.Host)
		return c.Net.PauseFor(ctx, sent, e.With(types.Details{UpstreamStatus: resp.Status}))
	}
	e := types.Errorf(types.SiteRejected, "%s; the change was not applied", v.Why).With(details)
	if v.Reason == "" {
		return e.Fix("check the inputs, then ask for a new approval")
	}
	if o := confirmOption(); v.Yes != nil && o.appliesTo(c.op, false) {
		return e.Fix("to say yes, call again with the same inputs and the site's message as %s", o.nameAmong(c.op.CallerInputs()))
	}
	return e.Fix("send the next step that the site's message names, by another action or with those values added")
}
