// Package spec is the format of a site definition, spec.yaml.
//
// [Parse] reads one and [Spec.YAML] writes one. [Operation.Bind] checks a
// caller's inputs, and [Spec.Render] turns them into a request. Load a
// definition that you mean to run with policy.Load, which also checks that it is
// consistent and safe.
//
// The struct tags here are the format: the reader, the writer and [Schema] all
// follow them. A slice whose element has a ",key" field is a mapping in the
// file, kept in order.
package spec

import (
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// Limits of a definition.
const (
	MaxBytes      = 16 << 20
	MaxOperations = 5000
)

// A Spec describes what one site can do.
type Spec struct {
	Version    int         `yaml:"spec_version" doc:"the format's version: 1"`
	Site       Site        `yaml:"site,required"`
	Defaults   Defaults    `yaml:"defaults"`
	Auth       []Auth      `yaml:"auth" doc:"the ways to sign in"`
	Models     []Model     `yaml:"models" doc:"fields to pick from JSON records"`
	Operations []Operation `yaml:"operations" doc:"the actions"`

	lines map[string]int
}

// Site names a site and says where it is.
type Site struct {
	Name      string `yaml:"name,required" doc:"lower-case letters, digits and -"`
	Title     string `yaml:"title" doc:"the name shown to people and agents"`
	BaseURL   string `yaml:"base_url,required" doc:"the origin, and any path that all actions share"`
	SourceURL string `yaml:"source_url" doc:"where people sign in, if not at base_url"`
	TermsURL  string `yaml:"terms_url" doc:"the site's terms of use"`
	Robots    string `yaml:"robots" doc:"what the site's robots.txt said of these actions, in one line"`
}

// Defaults apply to every action.
type Defaults struct {
	Headers   []Pair        `yaml:"headers"`
	Interval  time.Duration `yaml:"interval" doc:"the gap between requests, from 1.2s to 30s"`
	Timeout   time.Duration `yaml:"timeout" doc:"the limit of one request; 45s if unset"`
	UserAgent string        `yaml:"user_agent" enum:"browser itda" doc:"whom requests say they are from; the browser if unset"`
}

// AgentItda is the [Defaults].UserAgent that names this program and its version.
const AgentItda = "itda"

// A Pair is one entry of a mapping from names to text.
type Pair struct {
	Name  string `yaml:",key"`
	Value string `yaml:",value"`
}

// A Model picks and renames the fields of JSON records.
type Model struct {
	Name   string       `yaml:",key"`
	Fields []ModelField `yaml:",value"`
}

// A ModelField is one field of a [Model].
type ModelField struct {
	Name      string `yaml:",key"`
	Path      string `yaml:"path" doc:"a dotted path; the field's name if unset"`
	Type      string `yaml:"type" enum:"string int float bool json"`
	Decode    string `yaml:"decode" enum:"base64 html"`
	Part      string `yaml:"part" doc:"takes of a text only what stands for the placeholder, as in notes/{id}/"`
	MaxLength int    `yaml:"max_length" doc:"the most characters of a text that are returned"`
}

// An Operation is one action.
type Operation struct {
	Name         string       `yaml:"name,required"`
	Desc         string       `yaml:"desc" doc:"one line that says what it does"`
	Method       string       `yaml:"method" enum:"GET HEAD OPTIONS POST PUT PATCH DELETE"`
	Path         string       `yaml:"path,required" doc:"starts with /; {x} takes params.x"`
	BaseURL      string       `yaml:"base_url" doc:"another server for this action"`
	Transport    string       `yaml:"transport" enum:"http"`
	Auth         string       `yaml:"auth" doc:"an auth entry's name; anonymous if unset"`
	Effect       types.Effect `yaml:"effect" enum:"read write unknown"`
	Evidence     string       `yaml:"evidence" doc:"where a reviewer can check it"`
	Preflight    []Step       `yaml:"preflight" doc:"reads that fetch one-time values first"`
	Form         *Form        `yaml:"form,flow" doc:"the page's form that this change fills in"`
	Current      *Current     `yaml:"current" doc:"the read that shows what this change replaces"`
	Params       []Input      `yaml:"params"`
	Query        []Input      `yaml:"query"`
	HeaderParams []Input      `yaml:"header_params"`
	Headers      []Pair       `yaml:"headers"`
	Body         *Body        `yaml:"body"`
	Model        string       `yaml:"model"`
	Response     *Response    `yaml:"response" doc:"what a right answer looks like"`
	Pagination   *Pagination  `yaml:"pagination,flow"`
	Confirm      *Confirm     `yaml:"confirm" doc:"the read that shows this change"`
	AnyPage      string       `yaml:"any_page" enum:"open send" doc:"opens any page of the site, or sends any of its forms"`

	// AllowedAsRead is the person's word that this GET only reads. No file can say so.
	AllowedAsRead bool
}

// The types of an [Input] or a [ModelField]. An unset type means String.
const (
	String = "string"
	Int    = "int"
	Float  = "float"
	Bool   = "bool"
	JSON   = "json"
	Any    = "any" // JSON in which text stays text, even if it spells a number
)

// An Input is one value of a request.
type Input struct {
	Name      string           `yaml:",key"`
	Type      string           `yaml:"type" enum:"string int float bool json any"`
	List      bool             `yaml:"list" doc:"takes several values"`
	Join      string           `yaml:"join" doc:"sends a list as one value, with this between its items"`
	Required  bool             `yaml:"required"`
	Nullable  bool             `yaml:"nullable" doc:"null clears the field"`
	Default   jsontree.Value   `yaml:"default"`
	Const     jsontree.Value   `yaml:"const" doc:"a fixed value that callers neither see nor set"`
	Enum      []jsontree.Value `yaml:"enum"`
	Choices   []Pair           `yaml:"choices" doc:"the values allowed, each with its label; a caller may give either"`
	Names     *Names           `yaml:"names" doc:"the read that gives the names of these ids, for reviews and callers"`
	Pattern   string           `yaml:"pattern" doc:"a regular expression that the whole value must match"`
	Shows     string           `yaml:"shows" doc:"for a filter, the pointer at which each record must have its value"`
	NeedsAuth bool             `yaml:"needs_auth" doc:"the site ignores it in an anonymous request"`
	Wire      string           `yaml:"wire" doc:"the name that the site knows"`
	Slashes   bool             `yaml:"slashes" doc:"a path input that may span segments"`
	Encode    string           `yaml:"encode" enum:"base64 quote flag" doc:"quote sends a double-quoted string; flag leaves out a bool that is false"`
	Ticked    string           `yaml:"ticked" doc:"what a flag is sent as, if not true"`
	Desc      string           `yaml:"desc"`
	Schema    jsontree.Value   `yaml:"schema" doc:"the JSON Schema of a json input"`
}

// A Body has one encoding: JSON, Form or Multipart.
type Body struct {
	JSON         []Input        `yaml:"json"`
	JSONTemplate jsontree.Value `yaml:"json_template" doc:"any JSON, with {{input}} placeholders"`
	Form         []Input        `yaml:"form"`
	Multipart    *Multipart     `yaml:"multipart"`
	Charset      string         `yaml:"charset" doc:"the encoding of the form and the query, if not UTF-8"`
}

// Multipart is a multipart/form-data body.
type Multipart struct {
	Fields []Input   `yaml:"fields"`
	File   *FilePart `yaml:"file,flow"`
}

// A FilePart is the part of a body that carries a file.
type FilePart struct {
	Name     string `yaml:"name,required" doc:"the form's field"`
	From     string `yaml:"from,required" doc:"the input that gives the file's path"`
	Optional bool   `yaml:"optional" doc:"the form may go without a file"`
}

// The formats of a [Response].
const (
	FormatJSON = "json"
	FormatHTML = "html"
	// FormatJSONLines has one JSON value on each line.
	FormatJSONLines = "ndjson"
	FormatXML       = "xml"
	FormatText      = "text"
	FormatEmpty     = "empty"
	FormatFile      = "file"
)

// A Response says how to tell a right answer, and what to take from it.
type Response struct {
	Format             string        `yaml:"format" enum:"json ndjson html xml text empty file"`
	Charset            string        `yaml:"charset" doc:"the encoding of a page or a text whose header names none"`
	SSRJSON            string        `yaml:"ssr_json" doc:"the data embedded in a page: a script's id, a window variable, ld+json or auto"`
	StripPrefix        string        `yaml:"strip_prefix" doc:"text ahead of the JSON"`
	ExtractPointer     string        `yaml:"extract_pointer" doc:"the part of the answer to return"`
	RequiredPointers   []string      `yaml:"required_pointers"`
	RequiredHTMLFields []HTMLCheck   `yaml:"required_html_fields,flow"`
	HTML               *HTML         `yaml:"html"`
	FailsWhen          []FailureRule `yaml:"fails_when,flow" doc:"failures that come with a 2xx status"`
	Redirects          bool          `yaml:"redirects" doc:"the form succeeds only by redirect"`
	MediaTypes         []string      `yaml:"media_types"`
	MaxBytes           int           `yaml:"max_bytes"`
	AllowEmpty         bool          `yaml:"allow_empty"`
}

// An HTMLCheck is something that must be on the page.
type HTMLCheck struct {
	Selector  string `yaml:"selector,required"`
	Attribute string `yaml:"attribute"`
}

// A FailureRule recognises a failure by one of Pointer, Selector, Header and HTTP.
type FailureRule struct {
	Pointer   string         `yaml:"pointer"`
	Selector  string         `yaml:"selector"`
	Header    string         `yaml:"header"`
	HTTP      int            `yaml:"http" doc:"a 4xx status that means something else on this site"`
	Equals    jsontree.Value `yaml:"equals"`
	NotEquals jsontree.Value `yaml:"not_equals"`
	Status    types.Code     `yaml:"status" enum:"site_rejected auth_required api_denied not_found request_failed"`
	Message   string         `yaml:"message" doc:"what the failure means, in one line"`
}

// A Step is a read that fetches values for its action, by Path or by Op.
type Step struct {
	Name    string `yaml:"name,required"`
	Path    string `yaml:"path"`
	Op      string `yaml:"op" doc:"a read's name"`
	Args    []Pair `yaml:"args"`
	Extract []Pair `yaml:"extract" doc:"values by name: css:, json:, header:, cookie:, ssr: or body"`
}

// The styles of [Pagination].
const (
	StylePage   = "page"
	StyleOffset = "offset"
	StyleCursor = "cursor"
)

// Pagination says how a list goes on.
type Pagination struct {
	Style string `yaml:"style,required" enum:"page offset cursor"`
	Next  string `yaml:"next" doc:"a pointer, header:link or css:<selector>@href"`
	More  string `yaml:"more" doc:"a pointer that is true while there is more"`
	Total string `yaml:"total" doc:"a pointer or header:<name>"`
	First string `yaml:"first" doc:"the path of the first page, if it is not the action's with a page number"`
	Size  int    `yaml:"size" doc:"how many records a full web page has"`
	Later []Pair `yaml:"later,flow" doc:"the values that constants have on pages after the first"`
	Send  Send   `yaml:"send,required" doc:"the input that takes the marker"`
}

// Send names one input, by where it goes.
type Send struct {
	Query  string `yaml:"query"`
	Params string `yaml:"params"`
	Body   string `yaml:"body"`
}

// Confirm names the read that shows whether a change landed.
type Confirm struct {
	Read   string `yaml:"read,required" json:"read"`
	Args   []Pair `yaml:"args,flow" json:"-"`
	Match  Match  `yaml:"match,required,flow" json:"match"`
	Always bool   `yaml:"always" json:"always,omitempty" doc:"also check after a success"`
}

// A Match compares values in a read's data with an input of the change.
type Match struct {
	Pointer string `yaml:"pointer,required" json:"pointer" doc:"* visits every element"`
	From    string `yaml:"from,required" json:"from" doc:"body.x, query.x or params.x"`
}
