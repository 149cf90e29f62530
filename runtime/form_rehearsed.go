package runtime

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// Only its page knows what a script makes of a form. So such a form is rehearsed: it is
// filled in and saved in the hidden browser, from which the request does not get out.
// That request is the change, and goes as any other does.

// rehearse returns the request that the page's scripts make of the form with set in it.
func (f *formChange) rehearse(ctx context.Context, set jsontree.Object) (*spec.Request, error) {
	filled, err := f.fill(set)
	if err != nil {
		return nil, err
	}
	declared, err := f.call.spec.Render(f.call.values)
	if err != nil {
		return nil, err
	}
	filling := &screen.Filling{Form: filled.Place()}
	for _, input := range set {
		field := filled.Field(f.fieldOf(input.Key))
		filling.Fields = append(filling.Fields, screen.Setting{Name: field.Name, Values: field.Values})
	}
	isChange := func(call har.Entry) bool { return isSentAs(declared, call.Request) }
	var held []har.Entry
	err = f.call.Net.Watch(ctx, f.call.outgoing(f.page), func(tab *net.Tab) {
		held = f.save(tab, filling, isChange)
		f.call.cookies = tab.Cookies
	})
	if err != nil {
		return nil, err
	}
	if len(held) != 1 {
		const format = "pressing %q made the page's scripts send %s to %s"
		return nil, types.Errorf(types.BadRequest, format, f.button, text.Count(len(held), "request"), declared.URL.Path).
			Fix("check the inputs, which the page may have refused, or make this change in a browser; nothing was sent")
	}
	if lost := f.lostIn(held[0].Request.Body.Data, filled, set); lost != "" {
		return nil, types.Errorf(types.BadRequest, "the page's scripts do not take %s from its field", lost).
			Fix("make this change in a browser; nothing was sent")
	}
	return f.requestOf(held[0].Request)
}

// save fills in the form and presses its button. It returns the changes that were held back.
func (f *formChange) save(tab *net.Tab, filling *screen.Filling, isChange func(har.Entry) bool) []har.Entry {
	if !tab.Do(screen.Step{Seal: true, Fill: filling}) {
		return nil
	}
	isNamed := func(c screen.Control) bool { return c.IsPressed() && !c.Disabled && c.Label == f.button }
	field := tab.First(func(c screen.Control) bool { return c.Form != 0 && f.found.Field(c.Name) != nil })
	isInForm := func(c screen.Control) bool { return isNamed(c) && field != nil && c.Form == field.Form }
	button := cmp.Or(tab.First(isInForm), tab.First(isNamed))
	if button == nil || !tab.Do(screen.Step{Press: button.ID}) {
		return nil
	}
	held := slices.DeleteFunc(tab.Unsent, func(call har.Entry) bool { return !isChange(call) })
	// A page may try again what has failed.
	return slices.CompactFunc(held, func(a, b har.Entry) bool { return bytes.Equal(a.Request.Body.Data, b.Request.Body.Data) })
}

// isSentAs reports whether req goes where the definition says that its change does.
func isSentAs(declared *spec.Request, req har.Request) bool {
	u, err := address.Parse(req.URL)
	if err != nil || req.Method != declared.Method || !address.SameOrigin(u, declared.URL) {
		return false
	}
	// A definition's path ends before a part that is new each time.
	return u.Path == declared.URL.Path || strings.HasPrefix(u.Path, strings.TrimSuffix(declared.URL.Path, "/")+"/")
}

var plainWord = text.Pattern(`[A-Za-z]{3,}`)

// lostIn returns an input of set whose new text is not in body, or "". It goes by plain
// words, which read the same in any encoding. An editor may overwrite its field as it is sent.
func (f *formChange) lostIn(body []byte, filled *form.Form, set jsontree.Object) string {
	for _, input := range set {
		was, is := f.found.Field(f.fieldOf(input.Key)), filled.Field(f.fieldOf(input.Key))
		for _, word := range plainWord().FindAllString(is.Text(), -1) {
			if !is.HasChoices() && !strings.Contains(was.Text(), word) && !bytes.Contains(body, []byte(word)) {
				return input.Key
			}
		}
	}
	return ""
}

// These start the names of the headers that say what a browser is, or that itda sends itself.
var browserHeaders = strings.Fields(`Accept-Encoding Accept-Language Cookie Content-Length Sec- Upgrade- User-Agent`)

// requestOf returns a request that was held back as one to send.
func (f *formChange) requestOf(held har.Request) (*spec.Request, error) {
	u, err := address.Parse(held.URL)
	if err != nil {
		return nil, err
	}
	req := &spec.Request{Method: held.Method, URL: u, Header: http.Header{}, Body: held.Body.Data}
	for name, values := range held.Header {
		if slices.ContainsFunc(browserHeaders, func(start string) bool { return strings.HasPrefix(name, start) }) {
			continue
		}
		if req.Header[name] = values; redact.IsTokenHeader(name) || redact.IsSecretName(name) || redact.IsFormToken(name) {
			f.call.redactor.Add(values[0])
		}
	}
	for _, field := range f.found.Fields {
		if field.IsToken() || field.Type == "password" {
			f.call.redactor.Add(field.Text())
		}
	}
	return req, nil
}

// describeRehearsed returns a script's request as a review shows it.
func (f *formChange) describeRehearsed(req *spec.Request) approval.Request {
	hide := f.call.redactor.Text
	described := describeHead(req)
	described.URL, described.Body = hide(described.URL), hide(string(req.Body))
	for i, header := range described.Headers {
		described.Headers[i] = hide(header)
	}
	if body, err := jsontree.Parse(req.Body); err == nil {
		described.Body = string(jsontree.Encode(f.call.redactor.JSON(body)))
	}
	return described
}
