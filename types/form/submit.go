package form

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form/formdata"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

// A Target is where and how a form goes.
type Target struct {
	Method   string   // GET or POST; by htmx, also PUT or PATCH
	URL      *url.URL // nil if the form goes to a script or only closes a dialog
	Encoding formdata.Encoding
	Charset  string // "" for UTF-8
	ByHTMX   bool   // only that library sends it, since the form has no method of its own
}

// A Submission is what a browser sends when a button is pressed.
type Submission struct {
	Target                   // for a GET, Entries replace the URL's query
	Entries []formdata.Entry // in the order in which they are sent
}

// Target returns where f goes when b is pressed, which may be nil.
func (f *Form) Target(b *Button) Target {
	setting := func(name string) string {
		if b != nil && page.HasAttr(b.Node, "form"+name) {
			return page.Attr(b.Node, "form"+name)
		}
		return page.Attr(f.Node, name)
	}
	t := Target{Method: http.MethodGet, Encoding: formdata.URLEncoded, Charset: f.charset()}
	switch strings.ToLower(setting("method")) {
	case "dialog":
		return t
	case "post":
		t.Method = http.MethodPost
		as := formdata.Encoding(strings.ToLower(setting("enctype")))
		if as == formdata.Multipart || as == formdata.PlainText {
			t.Encoding = as
		}
	}
	action := strings.TrimSpace(setting("action"))
	if action == "" || action[0] == '#' {
		action = f.actionByScript(b)
	}
	if method, to := f.htmxTarget(b); method != "" {
		t.Method, t.ByHTMX, action = method, true, to
	}
	// Without an action it goes to the page's own address, not to its <base>.
	t.URL = f.page.Resolve(cmp.Or(action, f.page.URL.String()))
	if t.URL != nil {
		t.URL.Fragment, t.URL.RawFragment = "", ""
		t.URL.RawQuery = escapeNonASCII(t.URL.RawQuery, outputCharset(f.page.Charset))
	}
	return t
}

func (f *Form) charset() string {
	for label := range strings.FieldsSeq(strings.ReplaceAll(page.Attr(f.Node, "accept-charset"), ",", " ")) {
		if _, err := htmlindex.Get(label); err == nil {
			return outputCharset(label)
		}
	}
	return outputCharset(f.page.Charset)
}

// outputCharset returns the standard name of a charset, or "" where a browser sends UTF-8.
func outputCharset(label string) string {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(encoding)
	if strings.HasPrefix(name, "utf-") || name == "replacement" {
		return ""
	}
	return name
}

// escapeNonASCII escapes the rest of a query in the charset of the page that it is written in.
func escapeNonASCII(query, charset string) string {
	var escaped strings.Builder
	for _, r := range query {
		if r < utf8.RuneSelf {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(url.QueryEscape(formdata.Recode(string(r), charset)))
		}
	}
	return escaped.String()
}

// Submit returns what a browser sends when b is pressed. With a nil b, the form
// goes as it does when a script sends it.
func (f *Form) Submit(b *Button) (*Submission, error) {
	s := &Submission{Target: f.Target(b)}
	if s.URL == nil {
		return nil, types.Errorf(types.BadRequest, "the form is handled by the page's scripts, and has no address to go to").
			Fix("use the site in a browser")
	}
	filled := f.filledValues()
	f.setByHandler(b, filled)
	files := 0
	for _, c := range f.controls {
		if c.isButton() && (b == nil || c.node != b.Node) {
			continue
		}
		values, isFilled := filled[c]
		if !isFilled {
			values = c.values
		}
		if c.kind == "file" && isFilled && values[0] != "" {
			files++
		}
		s.add(c, values)
	}
	if files > 1 || files == 1 && s.Encoding != formdata.Multipart {
		return nil, types.Errorf(types.BadRequest, "only one file can be sent, and only by a multipart form").
			Fix("give fewer files")
	}
	return s, nil
}

// filledValues deals the values of each filled field out to its controls.
func (f *Form) filledValues() map[*control][]string {
	dealt := map[*control][]string{}
	for _, field := range f.Fields {
		if !field.filled {
			continue
		}
		chosen := setOf(field.Values)
		for i, c := range field.controls {
			dealt[c] = nil
			switch {
			case c.isBox() && chosen[c.tickedValue()]:
				dealt[c] = []string{c.tickedValue()}
				delete(chosen, c.tickedValue())
			case c.isBox():
			case len(field.controls) == 1:
				dealt[c] = field.Values
			case i < len(field.Values):
				dealt[c] = field.Values[i : i+1]
			}
		}
	}
	return dealt
}

func (s *Submission) add(c *control, values []string) {
	switch {
	case c.kind == "image":
		prefix := ""
		if c.name != "" {
			prefix = c.name + "."
		}
		s.addText(prefix+"x", "0") // where it was clicked
		s.addText(prefix+"y", "0")
	case c.name == "":
	case c.kind == "file":
		s.Entries = append(s.Entries, formdata.Entry{Name: withCRLF(c.name), Value: values[0], IsFile: true})
	case c.kind == "hidden" && strings.EqualFold(c.name, "_charset_"):
		s.addText(c.name, charsetName(s.Charset))
	case c.kind == "submit" && c.node.Data == "input" && !page.HasAttr(c.node, "value"):
		s.addText(c.name, "Submit") // the label that a browser gives it
	default:
		for _, value := range values {
			s.addText(c.name, value)
		}
		if dirname := page.Attr(c.node, "dirname"); dirname != "" && hasDirection(c.kind) {
			s.addText(dirname, direction(c.node, values[0]))
		}
	}
}

func (s *Submission) addText(name, value string) {
	s.Entries = append(s.Entries, formdata.Entry{Name: withCRLF(name), Value: withCRLF(value)})
}

// charsetName spells a charset as the Encoding standard does.
func charsetName(charset string) string {
	switch {
	case charset == "":
		return "UTF-8"
	case charset == "shift_jis":
		return "Shift_JIS"
	case charset == "big5":
		return "Big5"
	case strings.HasPrefix(charset, "windows-"), strings.HasPrefix(charset, "x-"):
		return charset
	case charset == "gb18030", charset == "macintosh":
		return charset
	}
	return strings.ToUpper(charset)
}

// Request returns s as a request, without credentials.
func (s *Submission) Request() *spec.Request {
	address := *s.URL
	req := &spec.Request{Method: s.Method, URL: &address, Header: http.Header{}}
	if s.Method == http.MethodGet {
		address.RawQuery = formdata.Query(s.Entries, s.Charset)
		return req
	}
	if s.ByHTMX {
		req.Header.Set("HX-Request", "true")
	}
	req.SetForm(formdata.Encode(s.Entries, s.Encoding, s.Charset))
	return req
}
