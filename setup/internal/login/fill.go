package login

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

const maxLabel = 60

// fill answers what blank asks. The password comes after the other questions, so
// that nobody types it for a form that cannot be sent, and a one-time code last.
func (f *formSignIn) fill(ctx context.Context, blank *form.Form, target *url.URL) (*form.Form, error) {
	var values jsontree.Object
	set := func(field *form.Field, value string) { values = values.With(field.Name, jsontree.String(value)) }
	user, password := f.credentialsOf(blank)
	if user != nil {
		if err := f.needUser(ctx); err != nil {
			return nil, err
		}
		f.fields.User = cmp.Or(f.fields.User, user.Name)
		set(user, f.User)
	}
	var secrets []*form.Field
	for _, field := range blank.Fields {
		if field == user || field == password {
			continue
		}
		if value, isGiven := f.given(field); isGiven {
			set(field, value)
		} else if isTyped(field) && !isCaptcha(field) && (isCode(field) || field.Type == "password" || f.sentPassword()) {
			secrets = append(secrets, field)
		} else if value, err := f.askField(ctx, field); err != nil {
			return nil, err
		} else if value != "" {
			set(field, value)
		}
	}
	if password != nil {
		value, err := f.askPassword(ctx, "sent once to the form at "+target.Host+", never saved")
		if err != nil {
			return nil, err
		}
		f.hidden.Add(value)
		f.fields.Password, f.password, f.before = password.Name, value, f.next.Cookies
		set(password, value)
	} else if f.sentPassword() {
		f.sentCode = true
	}
	for _, field := range secrets {
		value, err := f.askCode(ctx, field, password == nil)
		if err != nil {
			return nil, err
		}
		set(field, value)
	}
	return blank.Fill(values)
}

// credentialsOf returns the fields of blank that take the user's name and the password.
func (f *formSignIn) credentialsOf(blank *form.Form) (user, password *form.Field) {
	if f.sentPassword() {
		return nil, nil
	}
	user, password = blank.Credentials()
	if known := f.known; known != nil && blank.Field(known.Password) != nil {
		user, password = blank.Field(known.User), blank.Field(known.Password)
	}
	isSecondStep := f.fields.User != ""
	if user != nil && (user.ReadOnly || user.Hidden || isCode(user) || isSecondStep && user.Name != f.fields.User) {
		user = nil
	}
	return user, password
}

// given returns the answer that the person gave for field beforehand.
func (f *formSignIn) given(field *form.Field) (value string, isGiven bool) {
	for _, answer := range f.Fields {
		name := strings.TrimSpace(answer.Name)
		if strings.EqualFold(name, field.Name) || field.Label != "" && strings.EqualFold(name, field.Label) {
			return answer.Value, true
		}
	}
	return "", false
}

// askField asks for a field that a person would fill in. It returns "" to leave it as it is.
func (f *formSignIn) askField(ctx context.Context, field *form.Field) (string, error) {
	isOpen := field.IsEmpty() && (isTyped(field) || field.Required && !field.Hidden && !field.Unseen)
	terminal, canAsk := f.person.(person.Terminal)
	switch {
	case !isOpen:
		return "", nil
	case isCaptcha(field):
		return "", f.cannot(types.AuthRequired, "the sign-in form of %s has a captcha, which itda does not solve", f.site.Host)
	case canAsk:
		return terminal.Ask(ctx, question(field))
	case field.Required:
		return "", types.Errorf(types.BadRequest, "the sign-in form of %s also asks for %q, so nothing was sent",
			f.site.Host, question(field)).
			Fix("add --field %s", text.Quote(text.Line(field.Name, maxLabel)+"=<value>"))
	}
	f.unfilled = append(f.unfilled, text.Line(field.Name, maxLabel))
	return "", nil
}

// askCode asks for a one-time code or a second password.
func (f *formSignIn) askCode(ctx context.Context, field *form.Field, isNeeded bool) (string, error) {
	code, err := f.Read(ctx, question(field))
	if code = strings.TrimSpace(code); err == nil && code == "" && (isNeeded || field.Required) {
		return "", types.Errorf(types.AuthRequired, "%s also asks for %q", f.site.Host, question(field)).
			Fix("type it at the prompt, or pipe it in on the line after the password")
	}
	f.hidden.Add(code)
	return code, err
}

// question words field for a person, with what it offers.
func question(field *form.Field) string {
	asked := text.Line(cmp.Or(field.Label, field.Name), maxLabel)
	if field.IsToggle() {
		return asked + " (true or false)"
	}
	var offered []string
	for _, choice := range field.Choices {
		if choice.Value != "" {
			offered = append(offered, choice.Label)
		}
	}
	if offered != nil {
		asked += " (" + text.Line(strings.Join(offered, ", "), maxComplaint) + ")"
	}
	return asked
}
