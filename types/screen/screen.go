// Package screen describes a page as the hidden browser has drawn it, and what
// itda may do there.
//
// A [Screen] lists the [Control]s that a person would see, and a [Step] works them.
// The browser only carries steps out. Whoever chooses one judges it first.
package screen

import (
	"net/url"
	"path"
	"slices"

	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/words"
)

// A Screen is a page after it has loaded, or after a step.
type Screen struct {
	URL      *url.URL
	Markup   []byte
	Controls []Control // in the page's order

	// Calls are those that were answered since the screen before. Unsent are those
	// that were held back, since they are no reads.
	Calls, Unsent []har.Entry
	// Storage is read only while signing in.
	Storage Storage
}

// Storage is what a page keeps in localStorage and in sessionStorage.
type Storage struct{ Local, Session map[string]string }

// A Kind is a sort of control.
type Kind string

// The kinds.
const (
	Link     Kind = "link"
	Button   Kind = "button" // or anything else that invites a click
	Field    Kind = "field"  // to type in
	Password Kind = "password"
	Choice   Kind = "choice" // a list to choose from, or a box to tick
	Text     Kind = "text"   // a few words, such as a record's title
)

// A Control is something in view.
type Control struct {
	ID    int // the same on each screen for as long as it is there; never 0
	Kind  Kind
	Type  string // of an input, or else its role or its tag
	Name  string // its name, or else its id
	Label string // what it says, or what a field is called
	Hints string // its placeholder, title and classes, and those of its icon
	Value string // of a field other than a password
	Sends string // what a checkbox is sent as, if it is ticked
	Group string // the label of the radio buttons that it is one of
	// Complaint is why the browser would not take its value.
	Complaint string
	Href      string // where a link leads
	// Options are what a list offers, to which a [Typing] gives one's Value.
	Options []Option

	Required, Disabled bool
	HasName            bool // its Name is one that a form is sent with
	InMenu             bool
	IsOneOfSeveral     bool // it is an option of a list that takes several
	InFilled           bool // it is of the form that the last [Filling] has filled
	// Row and Form are the ids of the row, and of the form or dialog, that it is in. 0 is none.
	Row, Form int
}

// An Option is one of a list to choose from.
type Option struct{ Value, Label string }

// Where returns the controls that are wanted.
func (s *Screen) Where(isWanted func(Control) bool) []Control {
	return slices.DeleteFunc(slices.Clone(s.Controls), func(c Control) bool { return !isWanted(c) })
}

// First returns the first control that is wanted, or nil.
func (s *Screen) First(isWanted func(Control) bool) *Control {
	if i := slices.IndexFunc(s.Controls, isWanted); i >= 0 {
		return &s.Controls[i]
	}
	return nil
}

// Index returns the place of c among the controls, or -1 if it has gone.
func (s *Screen) Index(c Control) int {
	return slices.IndexFunc(s.Controls, func(shown Control) bool { return shown.ID == c.ID })
}

// IsPressed reports whether c is worked by a click.
func (c Control) IsPressed() bool { return c.Kind == Link || c.Kind == Button }

// IsPassword reports whether c takes a password.
func (c Control) IsPassword() bool { return c.Kind == Password }

// A Step types, and then presses a control or the Enter key.
type Step struct {
	Typed []Typing
	Fill  *Filling
	Press int  // the control to click, if not 0
	Enter bool // in the last field of Typed
	// KeepsFocus stays in that field, whose suggestions would close as it is left.
	KeepsFocus bool

	// ByScript says that Press is no link. The page may then not move to an address
	// that [IsForNew], since some sites make a record as that is opened.
	ByScript bool
	// Seal lets no new request out from here on, reads included. What the page then
	// tries to send shows in [Screen.Unsent].
	Seal bool
	// Password, if set, lets out one request to the page's own site that signs in
	// with it. From here on, other sites are asked only for scripts and styles.
	Password string
}

// IsForNew reports whether an address is like /tasks/new or /tasks/+.
func IsForNew(address string) bool {
	end := path.Base(address)
	return end == "+" || words.Of(end).Is(words.New)
}

// A Filling gives values to the fields of one form, whether or not they are in view.
type Filling struct {
	Names  []string // of all the form's fields, by which it is found
	Place  int      // among the page's forms that have those
	Fields []Setting
}

// A Setting is what the controls that have a name are to send.
type Setting struct {
	Name   string
	Values []string
}

// A Typing replaces the text of a field.
type Typing struct {
	Field int
	Text  string
}
