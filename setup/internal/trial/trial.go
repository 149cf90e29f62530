// Package trial tries reads to see whether they work. It never sends a change.
//
// [Read] tries one, and a [Batch] those of a definition that is not installed.
package trial

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

// WhyUntriable returns "" for a read that needs no input.
func WhyUntriable(op *spec.Operation) string {
	if !policy.IsRead(op) {
		return "changes the site"
	}
	if op.AnyPage != "" {
		return "opens any page"
	}
	if needed := op.RequiredInputs(); needed != nil {
		return "needs " + strings.Join(needed, ", ")
	}
	return ""
}

// Read runs one read. A refusal for want of a key that the site can do without is
// no failure; a refusal of the read that verifies a key means that it is dead.
func Read(ctx context.Context, h *home.Home, t runtime.Trial) Result {
	r := Result{Site: t.Spec.Site.Name, Action: t.Action, Status: types.OK}
	answer, err := h.Try(ctx, t)
	if err == nil {
		r.note(answer, t.Spec.Operation(t.Action))
		return r
	}
	r.Err = types.AsError(err)
	r.Status, r.Detail, r.UpstreamStatus = r.Err.Code, r.Err.Message, r.Err.UpstreamStatus
	auth := t.Spec.AuthOf(t.Spec.Operation(t.Action))
	if auth == nil || r.Status != types.AuthRequired && r.Status != types.APIDenied {
		return r
	}
	entryThat := func(is func(spec.Auth) bool) bool {
		return slices.ContainsFunc(t.Spec.Auth, func(a spec.Auth) bool { return a.Secret() == auth.Secret() && is(a) })
	}
	login := remedy.Login(r.Site, t.Account)
	switch given := hasSecret(ctx, h, t, auth); {
	case !given && entryThat(func(a spec.Auth) bool { return a.Optional }) && login.Account == "":
		r.Status, r.Detail = Skipped, "needs a sign-in: "+login.String()
	case !given:
		r.Status, r.Detail = types.AuthRequired, "sign in: "+login.String()
	case entryThat(func(a spec.Auth) bool { return a.Verify == t.Action }):
		r.Status = types.AuthRequired
	}
	return r
}

func hasSecret(ctx context.Context, h *home.Home, t runtime.Trial, auth *spec.Auth) bool {
	if t.Account == "" {
		t.Account = types.DefaultAccount
	}
	_, unsaved := t.Secrets[auth.Secret()]
	_, stored, _ := h.Vault.Get(ctx, vault.Key{Site: t.Spec.Site.Name, Account: t.Account, Name: auth.Secret()})
	return unsaved || stored
}

// note takes in a read's answer. One that only reports an error has failed.
func (r *Result) note(answer *runtime.Result, op *spec.Operation) {
	r.Data, r.DurationMS, r.UpstreamStatus = answer.Data, &answer.Meta.DurationMS, answer.Meta.HTTPStatus
	if e := types.AsError(checkNoFailure(answer.Data)); e != nil {
		e.UpstreamStatus = r.UpstreamStatus
		r.Err, r.Status, r.Detail = e, e.Code, e.Message
		return
	}
	isPageOfRecords := op.Format() == spec.FormatHTML && op.Response.HTML != nil && op.Response.HTML.Items != ""
	if records, _, found := shape.Records(answer.Data); found && (isPageOfRecords || shape.IsList(answer.Data)) {
		r.Records = new(len(records))
	}
}

// Trace tells p how a read went and why it was sent, if p wants to know.
func Trace(p person.Person, read *spec.Operation, r Result, why string) {
	outcome := string(r.Status)
	if r.UpstreamStatus != 0 {
		outcome = strconv.Itoa(r.UpstreamStatus)
	}
	person.Trace(p, fmt.Sprintf("%s %s: %s; %s", cmp.Or(read.Method, http.MethodGet), read.Path, outcome, why))
}
