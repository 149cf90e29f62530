package spec

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// A Form is the form on a page that a change fills in. The page is fetched at
// each call, so every field that the caller leaves out goes as the site has it.
type Form struct {
	Page      string `yaml:"page,required" doc:"the path of the page, with any query; {x} takes the input x"`
	Selector  string `yaml:"selector,required" doc:"selects the form on it, or one of its controls; {x} in a string takes the input x"`
	Button    string `yaml:"button" doc:"the submit button's name, name=value or label; the main one if unset"`
	Preview   bool   `yaml:"preview" doc:"the button shows a preview, from which the form is then saved"`
	Scripted  bool   `yaml:"scripted" doc:"scripts draw or fill some of the form, so its page is loaded in the hidden browser"`
	Rehearsed bool   `yaml:"rehearsed" doc:"a script sends the form when button is pressed, so itda takes the request from the hidden browser"`
	// NewPassword keeps a password out of the inputs, where an agent would know it.
	NewPassword bool `yaml:"new_password" doc:"the form makes an account, which gets a random password that no one is told"`
}

// Current names the read that shows the record that a change would replace.
type Current struct {
	Read        string   `yaml:"read,required"`
	Args        []Pair   `yaml:"args,flow"`
	Title       string   `yaml:"title" doc:"the pointer to the record's name"`
	Values      []Pair   `yaml:"values,flow" doc:"for each input, the pointer to its present value; * visits every element"`
	Version     string   `yaml:"version" doc:"the input that tells the site which version the change starts from"`
	NextVersion string   `yaml:"next_version" doc:"in place of version, the input that takes that number plus 1"`
	Notes       []string `yaml:"notes,flow" doc:"the inputs that describe the change, such as an edit summary, and are no part of the record"`
	Rest        string   `yaml:"rest" doc:"the members of the record, as in /*, that go back as they are if no input stands for them"`
	Replaces    bool     `yaml:"replaces" doc:"like a PUT, this POST sends the whole record"`
	Partial     bool     `yaml:"partial" doc:"like a PATCH, the change keeps what it leaves out, and never creates"`
	Carry       []string `yaml:"carry,flow" doc:"the inputs that get their present values even in a partial change"`
	IgnoreETag  bool     `yaml:"ignore_etag" doc:"the site refuses If-Match"`
}

// Names says where to find the names of the ids that an input takes.
type Names struct {
	Read string `yaml:"read,required"`
	Args []Pair `yaml:"args" doc:"each may be current:<pointer>, a value in the data of the current read"`
	ID   string `yaml:"id,required" doc:"the pointer to the ids; * visits every element"`
	Name string `yaml:"name,required" doc:"the pointer to their names"`
}

// FromCurrent starts an argument of [Names] that points into the record being changed.
const FromCurrent = "current:"

// Pointer returns where the present value of an input is in the read's data.
func (c *Current) Pointer(input string) (pointer string, ok bool) {
	i := slices.IndexFunc(c.Values, func(p Pair) bool { return p.Name == input })
	if i < 0 {
		return "", false
	}
	return c.Values[i].Value, true
}

// VersionInput returns the name of the input that carries the record's version.
func (c *Current) VersionInput() string { return cmp.Or(c.Version, c.NextVersion, "version") }

// LooksFirst reports whether op reads its form or its record before it changes it.
func (op *Operation) LooksFirst() bool {
	return op.Form != nil || op.Current != nil || op.AnyPage == SendForm
}

// FillsField reports whether the inputs in place are fields of op's [Form].
// The others only say which page to fetch.
func (op *Operation) FillsField(place Place) bool {
	if op.Form == nil {
		return false
	}
	return place.Section() == "body" || place == InQuery && op.Method == http.MethodGet
}

// CanFill reports whether the site may supply in's value when the caller leaves it out.
func (op *Operation) CanFill(place Place, in *Input) bool {
	if op.Current == nil {
		return op.FillsField(place)
	}
	_, hasValue := op.Current.Pointer(in.Name)
	return hasValue || IsIfMatch(place, in)
}

// IsIfMatch reports whether in is the header that takes a record's ETag.
func IsIfMatch(place Place, in *Input) bool {
	return place == InHeader && strings.EqualFold(in.WireName(), "If-Match")
}
