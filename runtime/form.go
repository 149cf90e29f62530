package runtime

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/internal/lastread"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A formTask says which form to fill in, and with what. A definition's form key
// gives one, and so could the inputs of a call.
type formTask struct {
	page   *spec.Request // a GET that may be sent without an approval
	form   string        // its id or a selector
	button string
	// namesRecord says that form has a record's id in it.
	namesRecord  bool
	isScripted   bool            // the definition says that the form is whole only once its scripts have run
	isRehearsed  bool            // a script sends it, on a press of what button labels
	makesAccount bool            // which gets a made-up password
	given        jsontree.Object // by input
	// inputs pairs each input's name with its field's. If it is nil, every field
	// that a person could fill in is an input, under the site's own name.
	inputs   []spec.Pair
	required []string // inputs that must be given if their fields are empty
	keys     []string // the call's inputs that say which page this is
}

// A formChange is a form as the site has just shown it.
type formChange struct {
	formTask
	call      *call
	title     string // of the page
	shown     *page.Page
	found     *form.Form
	isDrawn   bool            // the page's scripts have run
	pressed   *form.Button    // nil if the form has none
	passwords jsontree.Object // by field, if it makes an account
}

// lookAtDeclaredForm fetches the form that the action's definition names.
func (c *call) lookAtDeclaredForm(ctx context.Context) (*snapshot, error) {
	declared := c.op.Form
	isField := func(name string) bool {
		for place, in := range c.op.Inputs() {
			if place != spec.InPath && in.Const == nil && in.WireName() == name {
				return true
			}
		}
		return false
	}
	page, verdict, err := c.renderPage(declared.Page, policy.FormPage(declared.Page, isField))
	if err != nil {
		return nil, err
	}
	if verdict.Effect != types.Read { // it is fetched before anyone has approved anything
		return nil, types.Errorf(types.EffectChanged, "opening the form's page might change the site: %s", verdict.Reason).
			Fix("set form.page to a page that only shows the form; nothing was sent")
	}
	task := formTask{page: page, inputs: []spec.Pair{}, isScripted: declared.Scripted || declared.Rehearsed}
	task.isRehearsed, task.makesAccount = declared.Rehearsed, declared.NewPassword
	task.form, task.button = c.values.FormAndButton()
	task.namesRecord = task.form != declared.Selector
	set := func(input, field string, value jsontree.Value, isSet bool) {
		task.inputs = append(task.inputs, spec.Pair{Name: input, Value: field})
		if isSet {
			task.given = append(task.given, jsontree.Member{Key: input, Value: value})
		}
	}
	for place, in := range c.op.Inputs() {
		if !c.op.FillsField(place) {
			task.keys = append(task.keys, in.Name)
			continue
		}
		_, isGiven := c.given.Get(in.Name)
		set(in.Name, in.WireName(), c.values.Of(in), isGiven || in.Preset() != nil)
		if in.Required {
			task.required = append(task.required, in.Name)
		}
	}
	if file := c.op.File(); file != nil {
		path, isGiven := c.given.Get(file.From)
		set(file.From, file.Name, path, isGiven)
	}
	return c.lookAtForm(ctx, task)
}

// lookAtForm fetches task's page. The cookies that come with it go with the change.
func (c *call) lookAtForm(ctx context.Context, task formTask) (*snapshot, error) {
	f := &formChange{formTask: task, call: c}
	resp, err := f.fetch(ctx)
	if err = c.answered(resp, err); err != nil {
		return nil, err
	}
	c.cookies, c.referer = resp.Cookies, address.Bare(resp.URL)
	f.followRenames()
	if task.makesAccount {
		if err := f.makeUpPassword(); err != nil {
			return nil, err
		}
	}
	if task.isRehearsed { // the definition says where it goes
		return &snapshot{composer: f, given: task.given, values: f.presentValues(), outline: f.outline(form.Target{URL: task.page.URL})}, nil
	}
	if f.pressed, err = f.found.Button(task.button); err != nil {
		return nil, err
	}
	target := f.found.Target(f.pressed)
	if target.URL == nil || !address.SameOrigin(target.URL, task.page.URL) {
		return nil, types.Errorf(types.UnsafeTarget, "the form goes to a script or to another origin than its page's").
			Fix("use the site in a browser; nothing was sent")
	}
	for _, field := range f.found.Fields {
		if !field.Hidden && task.inputs == nil {
			f.inputs = append(f.inputs, spec.Pair{Name: field.Name, Value: field.Name})
		}
	}
	return &snapshot{composer: f, given: task.given, values: f.presentValues(), outline: f.outline(target)}, nil
}

// madeUpPart matches what some sites put in a form's names anew each time that they show it.
var madeUpPart = text.Pattern(`[0-9a-f]{12,16}([\[&_-]|$)`)

func withoutMadeUpParts(s string) string { return madeUpPart().ReplaceAllString(s, "*$1") }

// followRenames pairs each input whose field is gone with the one field that differs only in such a part,
// or in the id of its row.
func (f *formChange) followRenames() {
	for i, input := range f.inputs {
		if f.found.Field(input.Value) != nil {
			continue
		}
		alike := slices.DeleteFunc(slices.Clone(f.found.Fields), func(field *form.Field) bool {
			return withoutMadeUpParts(field.Name) != withoutMadeUpParts(input.Value) && !f.isInOtherRow(field, input.Value)
		})
		if len(alike) == 1 && strings.ContainsAny(input.Value, "[_-") {
			f.inputs[i].Value = alike[0].Name
		}
	}
}

// inRow splits a name such as lines[27][price], by which a form may give a part of its record that part's id.
var inRow = text.Pattern(`^(.+)(\[\d+\])(\[.+)$`)

// isInOtherRow reports whether field is what name would be in a row that no input stands for.
// A row with one field may be a custom field, whose number says which.
func (f *formChange) isInOtherRow(field *form.Field, name string) bool {
	ours, theirs := inRow().FindStringSubmatch(name), inRow().FindStringSubmatch(field.Name)
	if ours == nil || theirs == nil || ours[1] != theirs[1] || ours[3] != theirs[3] {
		return false
	}
	isBeside := func(other *form.Field) bool {
		return other != field && !other.Hidden && strings.HasPrefix(other.Name, theirs[1]+theirs[2])
	}
	isInput := slices.ContainsFunc(f.inputs, func(p spec.Pair) bool { return p.Value == field.Name })
	return !isInput && slices.ContainsFunc(f.found.Fields, isBeside)
}

// recordTitle names a record by its page's title. Of three parts or more, the
// last is the site's name; of two, either may be.
func recordTitle(parts []string) string {
	if len(parts) > 2 {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, " - ")
}

// find takes the form from the site's answer.
func (f *formChange) find(resp *net.Response) error {
	var err error
	if f.shown, err = resp.Page(); err != nil {
		return err
	}
	f.title = recordTitle(f.shown.TitleParts())
	f.found, err = form.Find(f.shown, f.form)
	if err != nil && f.isScripted && !f.isDrawn && resp.URL.Path == f.page.URL.Path && resp.RefusalInBody() == nil {
		return nil // scripts may have yet to draw what tells it apart
	}
	if err == nil && f.found.Purpose() != form.SignIn {
		if f.found = f.found.AsWritten(); f.isRehearsed {
			f.found = f.found.WithUnnamed()
		}
		return nil
	}
	if refusal := resp.RefusalInBody(); refusal != nil {
		return refusal
	}
	if resp.URL.Path != f.page.URL.Path { // as sites do for a record that they do not have
		return types.Errorf(types.NotFound, "the site sent itda to another page, which does not have the form").
			Fix("check that the record exists, and that this account may change it")
	}
	if err != nil && f.namesRecord {
		return types.Errorf(types.NotFound, "the page has no form for that record").
			Fix("check that the record exists, and that this account may change it")
	}
	if err == nil {
		return types.Errorf(types.AuthRequired, "the page has a sign-in form in place of this one").Fix("sign in again")
	}
	return err
}

func (f *formChange) presentValues() []presentValue {
	var values []presentValue
	for _, input := range f.inputs {
		field := f.found.Field(input.Value)
		if field == nil || field.IsToken() {
			continue
		}
		values = append(values, presentValue{
			input:  input.Name,
			value:  field.Value(),
			shown:  f.hide(field, field.Value()),
			isText: !field.HasChoices() && !field.Multiple && field.Type != "file",
			place:  f.call.placeInForm(f.page.URL, f.found, field),
		})
	}
	return values
}

// placeInForm names a field of a form on the page at u.
func (c *call) placeInForm(u *url.URL, f *form.Form, field *form.Field) lastread.Place {
	record := address.Origin(u) + u.Path + "?" + u.Query().Encode() + "#" + f.ID
	return lastread.Place{Site: c.spec.Site.Name, Account: c.account(), Record: record, Field: field.Name}
}

// outline is where the form goes and which controls it has, less what the site
// makes up anew each time that it shows the form.
func (f *formChange) outline(target form.Target) string {
	query := target.URL.Query()
	for key, values := range query {
		if redact.IsSecretName(key) || slices.ContainsFunc(values, redact.LooksSecret) {
			query.Set(key, "")
		}
	}
	var controls []string
	for _, field := range f.found.Fields {
		if !field.Hidden || !redact.LooksSecret(field.Name) && !redact.IsFormToken(field.Name) {
			controls = append(controls, field.Type+" "+withoutMadeUpParts(field.Name))
		}
	}
	slices.Sort(controls)
	where := target.Method + " " + address.Bare(target.URL) + "?" + withoutMadeUpParts(query.Encode())
	return where + "\n" + f.buttonLabel() + "\n" + strings.Join(controls, "\n")
}

func (f *formChange) buttonLabel() string {
	if f.pressed == nil {
		return f.button
	}
	return cmp.Or(f.pressed.Label, f.pressed.ID)
}

// fieldOf returns the site's name for an input.
func (f *formChange) fieldOf(input string) string {
	if i := slices.IndexFunc(f.inputs, func(p spec.Pair) bool { return p.Name == input }); i >= 0 {
		return f.inputs[i].Value
	}
	return input
}

// fill returns the form with the caller's values in it.
func (f *formChange) fill(set jsontree.Object) (*form.Form, error) {
	var lacking []string
	for _, input := range f.required {
		_, isSet := set.Get(input)
		if field := f.found.Field(f.fieldOf(input)); !isSet && field != nil && field.IsEmpty() {
			lacking = append(lacking, input)
		}
	}
	if lacking != nil {
		return nil, needsInputs(f.call.op, lacking)
	}
	values := make(jsontree.Object, len(set))
	for i, input := range set {
		values[i] = jsontree.Member{Key: f.fieldOf(input.Key), Value: input.Value}
	}
	return f.found.Fill(append(values, f.passwords...))
}

// submit returns what a browser sends for the form with set in it.
func (f *formChange) submit(set jsontree.Object) (*form.Submission, error) {
	filled, err := f.fill(set)
	if err != nil {
		return nil, err
	}
	return filled.Submit(f.pressed)
}

// addressed returns a submission as a request, with the headers that the definition adds.
func (f *formChange) addressed(submission *form.Submission) (*spec.Request, error) {
	declared, err := f.call.spec.Render(f.call.values)
	if err != nil {
		return nil, err
	}
	req := submission.Request()
	for name, values := range declared.Header {
		if name != "Content-Type" { // the form says how it is encoded
			req.Header[name] = values
		}
	}
	return req, nil
}

func (f *formChange) request(ctx context.Context, sent jsontree.Object) (*spec.Request, bool, error) {
	if f.isRehearsed {
		req, err := f.rehearse(ctx, sent)
		return req, false, err
	}
	submission, err := f.submit(sent)
	if err != nil {
		return nil, false, err
	}
	req, err := f.addressed(submission)
	if err != nil || req.Method == http.MethodGet {
		return req, false, err
	}
	for name, tokens := range f.found.ScriptHeaders() {
		f.call.redactor.Add(tokens[0])
		req.Header[name] = tokens
	}
	return req, false, nil
}
