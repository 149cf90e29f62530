package runtime

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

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
	isChange := func(call har.Entry) bool { return isSentAs(declared, call.Request) }
	var held []har.Entry
	var said string
	var unfit error
	err = f.call.Net.Watch(ctx, f.call.outgoing(f.page), func(tab *net.Tab) {
		loaded := tab.Screen
		if unfit = f.enter(tab, filled, set); unfit == nil {
			held = f.save(tab, isChange)
			said = complaintsOn(tab.Screen, loaded, set)
		}
		f.call.cookies = tab.Cookies
	})
	if err = cmp.Or(err, unfit); err != nil {
		return nil, err
	}
	if len(held) != 1 {
		const format = "pressing %q made the page's scripts send %s to %s"
		err := types.Errorf(types.BadRequest, format, f.button, text.Count(len(held), "request"), declared.URL.Path)
		err.SiteMessage = f.call.quote(said)
		return nil, err.Fix("check the inputs, which the page may have refused, or make this change in a browser; nothing was sent")
	}
	if lost := f.lostIn(held[0].Request.Body, filled, set); lost != "" {
		return nil, types.Errorf(types.BadRequest, "the page's scripts do not take %s from its field", lost).
			Fix("make this change in a browser; nothing was sent")
	}
	return f.requestOf(held[0].Request)
}

// enter gives the page's form the values that filled has for set, and leaves the page sealed.
func (f *formChange) enter(tab *net.Tab, filled *form.Form, set jsontree.Object) error {
	filling := screen.Filling{Place: filled.Place()}
	for _, field := range filled.Fields {
		if !field.Unnamed {
			filling.Names = append(filling.Names, field.Name)
		}
	}
	var unnamed []*form.Field
	var settings []screen.Setting
	for _, input := range slices.Concat(set, f.passwords) {
		switch field := filled.Field(f.fieldOf(input.Key)); {
		case !field.Unnamed:
			settings = append(settings, screen.Setting{Name: field.Name, Values: field.Values})
		case field.AwaitsChoices(): // first, while it can still ask for them
			unnamed = slices.Insert(unnamed, 0, field)
		default:
			unnamed = append(unnamed, field)
		}
	}
	if unnamed != nil {
		tab.Do(screen.Step{Fill: &filling}) // which shows what controls are the form's
	}
	for i, field := range unnamed {
		isLastPicker := !slices.ContainsFunc(unnamed[i+1:], (*form.Field).AwaitsChoices)
		if err := f.setUnnamed(tab, field, isLastPicker); err != nil {
			return err
		}
	}
	filling.Fields = settings
	if !tab.Do(screen.Step{Seal: true, Fill: &filling}) {
		return types.Errorf(types.BadRequest, "the page went away as its form was filled in").
			Fix("make this change in a browser; nothing was sent")
	}
	return nil
}

// complaintsOn returns what a page says that it did not say before, each line after the
// label of the field that it follows. It leaves out what only repeats a value of set.
func complaintsOn(now, before *screen.Screen, set jsontree.Object) string {
	isOld := map[string]bool{}
	for _, c := range before.Controls {
		isOld[c.Label] = true
	}
	for _, input := range set {
		isOld[jsontree.Text(input.Value)] = true
	}
	var lines []string
	label := ""
	for _, c := range now.Controls {
		if c.Kind == screen.Field || c.Kind == screen.Choice || c.Type == "combobox" {
			label = strings.Trim(cmp.Or(c.Group, c.Label), " :*") + ": "
		}
		isNew := !isOld[c.Label] && strings.ContainsFunc(c.Label, unicode.IsLetter)
		switch {
		case c.Complaint != "":
			lines = append(lines, label+c.Complaint)
		case c.Kind == screen.Text && isNew && c.InFilled:
			lines = append(lines, label+c.Label)
		case c.Kind == screen.Text && isNew:
			lines = append(lines, c.Label)
		}
	}
	return strings.Join(slices.Compact(lines), "; ")
}

// save presses the form's button. It returns the changes that were held back.
func (f *formChange) save(tab *net.Tab, isChange func(har.Entry) bool) []har.Entry {
	isNamed := func(c screen.Control) bool { return c.IsPressed() && !c.Disabled && c.Label == f.button }
	field := tab.First(func(c screen.Control) bool { return c.InFilled })
	isInForm := func(c screen.Control) bool { return isNamed(c) && c.InFilled }
	isInNoForm := func(c screen.Control) bool { return isNamed(c) && c.Form == 0 }
	button := cmp.Or(tab.First(isInForm), tab.First(isInNoForm))
	if field == nil || button == nil || !tab.Do(screen.Step{Press: button.ID}) {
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
	rest, goesOn := strings.CutPrefix(u.Path, strings.TrimSuffix(declared.URL.Path, "/")+"/")
	next, _, _ := strings.Cut(rest, "/")
	return u.Path == declared.URL.Path || goesOn && strings.ContainsAny(next, "0123456789")
}

// lostIn returns an input of set whose new value is not in body, or "". An editor may overwrite
// its field as it is sent. It goes by words, since a script may wrap a text in markup of its own.
func (f *formChange) lostIn(body har.Body, filled *form.Form, set jsontree.Object) string {
	sent := wordsIn(decoded(body))
	for _, input := range set {
		field := filled.Field(f.fieldOf(input.Key))
		isLabel := field.Unnamed && field.HasChoices()
		if isLabel || field.IsToggle() || strings.Contains(field.Type, "date") { // each script has its own way to say these
			continue
		}
		old := wordsIn(strings.Join(f.found.Field(field.Name).Values, " "))
		for word := range wordsIn(strings.Join(field.Values, " ")) {
			if !old[word] && !sent[word] {
				return input.Key
			}
		}
	}
	return ""
}

// decoded returns the text of a request's body, without the escapes of its format.
func decoded(body har.Body) string {
	data, err := jsontree.Parse(body.Data)
	if err != nil {
		plain, err := url.QueryUnescape(string(body.Data))
		if err != nil || strings.HasPrefix(body.Type, "multipart/") {
			return string(body.Data)
		}
		return plain
	}
	var texts []string
	jsontree.Walk(data, func(_ string, v jsontree.Value) {
		if kind := jsontree.Kind(v); kind != "object" && kind != "array" {
			texts = append(texts, jsontree.Text(v))
		}
	})
	return strings.Join(texts, " ")
}

// wordsIn returns the words and numbers of s. A number has no zeros at its ends, as 5.50 may go as 5.5.
func wordsIn(s string) map[string]bool {
	words := map[string]bool{"": true}
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), isGap) {
		words[strings.Trim(word, "0")] = true
	}
	return words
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
