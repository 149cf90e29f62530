package recording

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

// What stands for a value in a redacted recording.
const (
	blanked         = "redacted" // any text
	hidden          = draft.Redacted
	hiddenInStorage = "<redacted:storage:"
	noFile          = "(none)" // the name in a file part for which no file was chosen
)

// A redactor copies what a draft needs out of a visit. It keeps what it knows
// to be harmless, rather than removing what it knows to be private.
type redactor struct {
	*sortedCalls
	namer    *namer
	scrubber *scrubber
	stored   map[carrier]string
}

func (v *sortedCalls) redacted() []har.Entry {
	r := redactor{v, newNamer(v.calls), newScrubber(v), v.storedTokens()}
	entries := make([]har.Entry, len(v.calls))
	for i, c := range v.calls {
		entries[i] = har.Entry{Started: c.Started, Kind: c.Kind, Request: r.request(c), Response: r.response(c)}
	}
	return entries
}

func (r redactor) request(c *call) har.Request {
	path, query := r.namer.blank(c, r.tables), r.fields(c.query)
	if c.page != nil { // a page is read again at the address that it has
		path, query = c.url.EscapedPath(), r.pageQuery(c.query)
	}
	path = r.scrubber.path(r.scrubber.withoutSecrets(path))
	copied := har.Request{Method: c.Request.Method, Header: r.requestHeader(c)}
	switch {
	case c.operations != nil:
		requests, _ := r.batch(c)
		query = slices.DeleteFunc(query, func(p har.Param) bool { return slices.Contains(graphQLKeys, p.Name) })
		copied.Method, copied.Body = http.MethodPost, har.Body{Type: jsonType, Data: jsontree.Encode(requests)}
	case c.encoding == jsonType:
		copied.Body = har.Body{Type: jsonType, Data: jsontree.Encode(r.bodySample(c.json))}
		if mediaType := c.Request.Body.MediaType(); strings.HasSuffix(mediaType, "+json") {
			copied.Body.Type = mediaType
		}
	case c.encoding == formType && c.form != nil:
		copied.Body = har.Body{Type: formType, Data: []byte(encodePairs(r.fields(c.form)))}
	case c.encoding == multipartType:
		copied.Body, copied.Params = har.Body{Type: multipartType}, r.fields(c.form)
	case strings.HasPrefix(c.encoding, "raw "):
		copied.Body = har.Body{Type: c.Request.Body.MediaType(), Data: []byte(blanked)}
	case c.encoding != "": // the tool did not keep it
		copied.Body = har.Body{Type: c.encoding}
		copied.Header.Set("Content-Length", "1")
	}
	copied.URL = strings.TrimSuffix(address.Origin(c.url)+path+"?"+encodePairs(query), "?")
	return copied
}

// keptHeaders say how a request wants to be answered, and nothing of who sent it.
var keptHeaders = []string{"Accept", "X-Requested-With", "X-Http-Method-Override", "Sec-Fetch-Dest"}

func (r redactor) requestHeader(c *call) http.Header {
	h := http.Header{}
	for name := range c.Request.Header {
		switch {
		case slices.Contains(keptHeaders, name):
			h.Set(name, r.scrubber.withoutSecrets(c.Request.Header.Get(name)))
		case redact.IsFormToken(name) || strings.HasPrefix(name, "X-") && !redact.IsTokenHeader(name):
			h.Set(name, hidden)
		case redact.IsTokenHeader(name) && c.token() != nil:
			h.Set(name, hidden)
		}
	}
	if t := c.token(); t != nil {
		value := hidden
		if key := r.stored[c.carrier(t)]; key != "" {
			value = hiddenInStorage + key + ">"
		} else if strings.HasPrefix(t.Value, hiddenInStorage) {
			value = t.Value
		}
		if t.Header != "Authorization" {
			h.Del("Authorization") // it was empty
		}
		h.Set(t.Header, t.Prefix+value)
	}
	if sent := hideCookies(c.Request.Header, "Cookie"); sent != nil {
		h.Set("Cookie", strings.Join(sent, "; "))
	}
	return h
}

func hideCookies(h http.Header, name string) []string {
	var all []string
	for _, p := range cookies(h, name) {
		value := blanked
		if isOpaque(p.Value) || redact.SessionRank(p.Name) > 0 && p.Value != "" {
			value = hidden
		}
		all = append(all, p.Name+"="+value)
	}
	return all
}

func (r redactor) response(c *call) har.Response {
	copied := har.Response{Status: c.Response.Status, Header: http.Header{}, Body: har.Body{Type: c.Response.Body.MediaType()}}
	for name := range c.Response.Header {
		switch {
		case name == "Set-Cookie":
			copied.Header[name] = hideCookies(c.Response.Header, name)
		case name == "Link" && c.page != nil:
			copied.Header.Set(name, r.scrubber.address(strings.Join(c.Response.Header[name], ", ")))
		case name == "Link" && turnsPages(c.Response.Header[name]):
			copied.Header.Set(name, hidden+`; rel="next"`)
		case redact.IsFormToken(name) || strings.HasPrefix(name, "X-") && strings.Contains(name, "Total"):
			copied.Header.Set(name, hidden)
		}
	}
	if to := c.location(); to != nil {
		session := slices.DeleteFunc(pairs(to.RawQuery), func(p har.Param) bool { return p.Name != r.queryKey })
		copied.Header.Set("Location", strings.TrimSuffix("/"+blanked+"?"+encodePairs(r.fields(session)), "?"))
	}
	switch {
	case c.format == spec.FormatFile:
		copied.Header.Set("Content-Disposition", "attachment")
	case c.operations != nil && !c.signsIn:
		_, answers := r.batch(c)
		copied.Body = har.Body{Type: jsonType, Data: jsontree.Encode(answers)}
	case c.format == spec.FormatJSON:
		if copied.Body.Type = jsonType; c.answerJSON != nil && !c.signsIn {
			copied.Body.Data = jsontree.Encode(r.answerSample(c.answer()))
		}
	case c.page != nil:
		copied.Body = r.scrubber.page(c)
	}
	return copied
}

func turnsPages(links []string) bool {
	all := strings.NewReplacer(`"`, "", " ", "").Replace(strings.ToLower(strings.Join(links, ",")))
	return strings.Contains(all, "rel=next") || strings.Contains(all, "rel=prev")
}

// isSecret reports whether a field of a request holds a secret.
func (r *capture) isSecret(name, value string) bool {
	if value == hidden { // from a recording that is redacted already
		value = pageToken
	}
	isSession := name != "" && name == r.queryKey || redact.IsSessionName(name) && redact.Opaque(value)
	return isSession || redact.IsSecretName(name) || r.controls[name] == "password" || redact.IsSecret(name, value)
}

// isRouting reports whether a field chooses what the request does, and so is part of the action.
func (r *capture) isRouting(name, value string) bool {
	if name == "_method" {
		return slices.Contains([]string{"PUT", "PATCH", "DELETE", "POST"}, strings.ToUpper(value))
	}
	isVersion := (name == "jsonrpc" || name == "api-version") && len(value) <= 20
	isWord := len(value) <= 48 && !route.IsID(value) && strings.Trim(strings.ToLower(value), "abcdefghijklmnopqrstuvwxyz0123456789_./-") == ""
	return value != "" && route.IsRoutingKey(name) && !r.isTyped(name) && (isVersion || isWord)
}

// fields keeps each field's name, and of its value only the type.
func (r redactor) fields(sent []har.Param) []har.Param {
	var copied []har.Param
	for _, p := range sent {
		switch {
		case !r.scrubber.isName(p.Name) || isNoise(p):
			continue
		case p.FileName == noFile:
		case p.FileName != "" || p.Value == "(binary)":
			p.FileName, p.Value = blanked, ""
		case r.isSecret(p.Name, p.Value):
			p.Value = hidden
		case p.Value == "" || r.isRouting(p.Name, p.Value):
		case r.isTyped(p.Name) && r.controls[p.Name] != "number":
			p.Value = blanked
		default:
			p.Value = jsontree.Text(standIn(valueOf(p.Value)))
		}
		copied = append(copied, p)
	}
	return copied
}

// pageQuery keeps the values that the site's own links gave.
func (r redactor) pageQuery(sent []har.Param) []har.Param {
	var copied []har.Param
	for _, p := range sent {
		switch {
		case !r.scrubber.isName(p.Name) || isNoise(p):
			continue
		case r.isSecret(p.Name, p.Value) || r.scrubber.withoutSecrets(p.Value) != p.Value:
			p.Value = hidden
		case r.wasTyped(p.Name, p.Value) && (r.isTyped(p.Name) || !route.IsNumber(p.Value)):
			p.Value = ""
		}
		copied = append(copied, p)
	}
	return copied
}

// wasTyped reports whether a value may have come from the person rather than the site.
func (r *capture) wasTyped(name, value string) bool {
	return r.isTyped(name) || !r.isRouting(name, value) && !r.offered[har.Param{Name: name, Value: value}]
}

// isNoise reports whether p only defeats a cache or tracks a campaign.
func isNoise(p har.Param) bool {
	isClockName := slices.Contains(strings.Fields("t _t ts _ts cb r rnd rand random timestamp nocache _dc"), p.Name)
	isClock := isClockName && len(p.Value) >= 10 && route.IsNumber(strings.Replace(p.Value, ".", "", 1))
	return p.Name == "_" || isClock || strings.HasPrefix(p.Name, "utm_")
}

// valueOf gives a field's text the type that it looks like.
func valueOf(s string) jsontree.Value {
	switch {
	case s == "true" || s == "false":
		return jsontree.Bool(s == "true")
	case jsontree.IsNumber(s) && !strings.ContainsAny(s, "eE"):
		return jsontree.Number(s)
	}
	return jsontree.String(s)
}

// standIn returns a value of the same type as the scalar v.
func standIn(v jsontree.Value) jsontree.Value {
	switch v := v.(type) {
	case jsontree.String:
		return jsontree.String(blanked)
	case jsontree.Bool:
		return jsontree.Bool(false)
	case jsontree.Number: // a zero stays, since it shows where pages start
		if strings.ContainsAny(string(v), ".eE") {
			return jsontree.Number("0.5")
		}
		return jsontree.Number(cmp.Or(map[jsontree.Number]string{"0": "0"}[v], "1"))
	}
	return nil
}
