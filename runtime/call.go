package runtime

import (
	"cmp"
	"context"
	"time"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// Call runs an action. A read runs at once. A change first fails with
// approval_required; once a person has approved it, a request with that
// Approval sends it, once. Every error is a [*types.Error].
func (r *Runtime) Call(ctx context.Context, req Request) (*Result, error) {
	site, op, err := r.parts.Sites.Action(ctx, req.Action)
	if err != nil {
		return nil, types.AsError(err)
	}
	c := &call{Parts: r.parts, req: req, spec: site.Spec, op: op, definition: site.Hash, stage: types.StageCall}
	return c.serve(gate.Arrived(ctx))
}

// A call is one run of an action.
type call struct {
	*Parts
	req        Request
	spec       *spec.Spec
	op         *spec.Operation
	definition string // its hash
	stage      types.Stage
	unsaved    map[string]vault.Secret // by name, ahead of the vault's
	publicOnly bool
	item       approval.Ref // its place in a batch of changes, if it is in one
	// nameReads holds what the reads that name ids have returned. A batch's items share it.
	nameReads map[string]jsontree.Value

	given       jsontree.Object       // the caller's inputs
	lookedUp    map[inputValue]string // the names that it gave, by the ids which took their place
	edited      jsontree.Object       // what a change that looks first has set, with its edits applied
	rest        paging.Rest           // what the caller's handle leads to
	position    paging.Position
	values      spec.Values // given, with the page marker and what preflight found
	credential  *net.Credential
	bodyKeys    []bodyKey
	certificate *credential.Certificate
	cookies     net.Jar // those that preflight was given
	referer     string
	lastPage    *net.Response // the last that was read before a change
	replaced    *snapshot     // what a change that looks first found just before it left
	// wasAnswerSilent says that nothing but its status speaks for a change's success.
	wasAnswerSilent bool
	leaving         func() bool // is asked just before a change leaves; false calls it off
	verified        *verification
	kept            jsontree.Value // what jq and find have left of the data
	redactor        *redact.Redactor
	record          audit.Record // filled in on the way
	attempted       bool
	wantsPage       bool // it is an opening that needed an approval, and returns the page

	giveRoomBack func() // see [call.readInRoom]
}

// run is the road that every call takes.
func (c *call) run(ctx context.Context) (*Result, error) {
	defer c.letGo()
	started := c.Clock.Now()
	c.redactor = &redact.Redactor{}
	c.record = audit.Record{Kind: audit.Call, Site: c.spec.Site.Name, Action: c.op.Name, Item: c.item.Item}
	if c.stage != types.StageCall { // a draft's action may be on no disk to look it up in
		c.record.Paths = []string{c.op.Path}
	}
	var waited time.Duration
	result, err := c.dispatch(gate.Timed(ctx, &waited))
	err = c.forCaller(ctx, err)
	took := c.Clock.Now().Sub(started) - waited
	// The caller must learn how a change ended even if the log cannot.
	if logErr := c.log(ctx, result, err, took); logErr != nil && err == nil && c.record.Settles == 0 {
		err = logErr
	}
	if err != nil {
		return nil, err
	}
	result.Status, result.Site, result.Action, result.Effect = types.OK, c.spec.Site.Name, c.op.Name, c.record.Effect
	result.Meta.HTTPStatus, result.Meta.DurationMS = c.record.HTTPStatus, took.Milliseconds()
	result.Account, result.Untrusted, result.Note = c.record.Account, true, Note
	return result, nil
}

func (c *call) dispatch(ctx context.Context) (*Result, error) {
	if err := c.bind(ctx); err != nil {
		return nil, err
	}
	if c.rest.Pieces.Len() > 0 {
		return c.resume(ctx)
	}
	if c.op.AnyPage != "" {
		return c.anyPage(ctx)
	}
	verdict, err := c.classify()
	if err != nil {
		return nil, err
	}
	if c.record.Effect = verdict.Effect; verdict.Effect == types.Write && c.op.Effect == types.Read {
		c.record.Reclassified = verdict.Reason
	}
	if verdict.Effect == types.Write && (c.stage != types.StageCall || c.req.Next != "") {
		return nil, types.Errorf(types.BadRequest, "%s is a change (%s), which is never tried or paged", c.op.Name, verdict.Reason).
			Fix("call it on its own, and have a person approve it")
	}
	if err := c.signIn(ctx); err != nil {
		return nil, err
	}
	if verdict.Effect == types.Write {
		return c.change(ctx)
	}
	return c.read(ctx)
}

func (c *call) account() string { return cmp.Or(c.req.Account, types.DefaultAccount) }

func (c *call) bind(ctx context.Context) error {
	if err := spec.CheckAccount(c.account()); err != nil {
		return err
	}
	args, err := c.req.args()
	if err != nil {
		return err
	}
	if args, err = c.req.takeOptions(c.op, args); err != nil {
		return err
	}
	if c.given, err = c.op.Bind(args); err != nil {
		return err
	}
	if err := c.refuseUnsent(); err != nil {
		return err
	}
	if err := c.lookUpIDs(ctx); err != nil {
		return err
	}
	c.values = spec.Values{Op: c.op, Given: c.given}
	c.record.Inputs = c.withChangeOptions(c.given).Keys()
	inputs := jsontree.Encode(c.withChangeOptions(c.values.Visible()))
	c.record.InputsDigest = c.DB.Digest(c.spec.Site.Name, c.op.Name, string(inputs))
	if c.req.Next == "" {
		return nil
	}
	if c.rest, err = c.handles.Resolve(ctx, c.req.Next, c.binding()); err != nil || c.rest.Pieces.Len() > 0 {
		return err
	}
	return c.moveTo(*c.rest.Page)
}

// binding is what a page handle is good for.
func (c *call) binding() string { return c.DB.Digest(c.record.InputsDigest, c.account(), c.definition) }

// classify judges the action as declared, and then the request as rendered.
func (c *call) classify() (policy.Verdict, error) {
	_, verdict, err := c.render(c.values)
	if declared := policy.ClassifyAction(c.op); verdict.Effect == types.Read && declared.Effect != types.Read {
		verdict = declared
	}
	if err == nil && verdict.Effect == types.Unknown {
		err = types.Errorf(types.EffectUnknown, "itda cannot tell what this request would do: %s", verdict.Reason).
			Fix("correct the inputs or the definition; nothing was sent")
	}
	return verdict, err
}

// render builds a request and judges it.
func (c *call) render(values spec.Values) (*spec.Request, policy.Verdict, error) {
	op := values.Op
	if values.Step == nil {
		// Until preflight has run, its values are a word that decides nothing.
		values.Step = func(string) string { return "view" }
	}
	req, err := c.spec.Render(values)
	if err != nil {
		return nil, policy.Verdict{}, err
	}
	judged := policy.Request{
		Declared: op.Effect, Name: op.Name, Route: op.Path, Allowed: op.AllowedAsRead,
		Method: req.Method, URL: req.URL.String(), Header: req.Header, Body: req.Body, HasFile: req.Upload != nil,
	}
	if op.Body != nil {
		judged.Charset = op.Body.Charset
	}
	return req, policy.Classify(judged), nil
}

// outgoing addresses a rendered request on this call's behalf.
func (c *call) outgoing(req *spec.Request) *net.Request {
	c.attempted = true
	c.leaveRoom()
	return &net.Request{
		Method: req.Method, URL: req.URL, Header: req.Header, Body: req.Body,
		Name: c.spec.Site.Name, Credential: c.credential, Cookies: c.cookies, Certificate: c.certificate.For,
		Interval: c.spec.Defaults.Interval, Timeout: c.spec.Defaults.Timeout,
		PublicOnly: c.publicOnly, Trial: c.stage != types.StageCall && c.stage != types.StageCheck,
		Works: c.credentialWorks, Charset: cmp.Or(c.op.Response, &spec.Response{}).Charset,
	}
}

// forCaller returns err with its true cause and its remedy, and without secrets.
func (c *call) forCaller(ctx context.Context, err error) error {
	return c.redactor.Error(c.advise(c.checkCredential(ctx, err)))
}

// advise gives err the remedy that only this call can spell out.
func (c *call) advise(err error) error {
	e := types.AsError(err)
	site := c.spec.Site.Name
	switch {
	case e == nil:
		return nil
	case e.Code == types.ResponseMismatch:
		e.Fix("%s; if the site has changed, %s or edit its definition", remedy.Check(site), remedy.Refresh(site))
	case e.Code == types.APIDenied && c.credential == nil && c.spec.AuthOf(c.op) != nil:
		e.Fix("it went out anonymously; to sign in, %s", remedy.Login(site, c.account()))
	case e.Code == types.NotFound:
		c.adviseOnMissing(e)
	case e.Code != types.AuthRequired || e.UpstreamStatus == 0 || e.Paused != nil:
	case c.spec.AuthOf(c.op) == nil:
		e.Fix("%s is anonymous: give it an auth entry in the definition, or %s",
			c.op.Name, remedy.Setup(c.spec.Site.BaseURL).With("--force", "--user").Blank("name"))
	default:
		e.Fix("to sign in, %s", remedy.Login(site, c.account()))
	}
	return e
}

// adviseOnMissing allows for sites that answer for a private record as for a missing one.
func (c *call) adviseOnMissing(e *types.Error) {
	switch isSiteAnswer := e.UpstreamStatus != 0; {
	case !isSiteAnswer || e.Reason == net.ReasonRouteGone || c.spec.AuthOf(c.op) == nil:
	case c.record.Account == "":
		e.Fix("check the inputs; it went out anonymously, so if the record is private, %s",
			remedy.Login(c.spec.Site.Name, c.account()))
	default:
		e.Fix("check the inputs, and that account %s may see it", c.account())
	}
}

// log writes the call to the audit log and tells the recorder.
func (c *call) log(ctx context.Context, result *Result, err error, took time.Duration) error {
	c.record.Outcome = string(types.CodeOf(err))
	if e := types.AsError(err); e != nil {
		c.record.HTTPStatus, c.record.Sent = cmp.Or(e.UpstreamStatus, c.record.HTTPStatus), e.Sent
	}
	if c.Recorder != nil {
		// Being turned away for want of a key that was never given says nothing of the action.
		keyless := c.credential == nil && c.spec.AuthOf(c.op) != nil && (types.CodeOf(err) == types.AuthRequired || types.CodeOf(err) == types.APIDenied)
		try := types.Try{
			Site:       c.spec.Site.Name,
			Action:     c.op.Name,
			Stage:      c.stage,
			Code:       types.CodeOf(err),
			Attempted:  c.attempted && !keyless && ctx.Err() == nil,
			HTTPStatus: c.record.HTTPStatus,
			At:         c.Clock.Now(),
			Duration:   took,
		}
		if result != nil && c.req.Fields == nil && !c.req.filters() && !c.req.Text {
			try.Data = result.Data
		}
		defer c.Recorder.Record(context.WithoutCancel(ctx), try)
	}
	_, err = c.Audit.Append(ctx, c.record)
	return err
}
