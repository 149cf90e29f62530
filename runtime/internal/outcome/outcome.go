// Package outcome reads what a site's answer says of a change.
//
// Start with [Of], and ask the [Change] about the page, the JSON or the address that
// came back. A change that was taken for refused is sent again, so a [Verdict]
// says so only on hard evidence. Words alone raise a doubt, and never the
// caller's own words. [InJSON] and [InPage] find the site's reason. Nothing here touches
// the network.
package outcome

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// A Change is what was sent.
type Change struct {
	Before *page.Page // the page that it was sent from, if itda saw one
	Form   *form.Form // the form of that page that was sent, as the page had it, or nil
	// MustRedirect is set if the definition says that it succeeds only by redirect.
	MustRedirect bool

	url    *url.URL
	values jsontree.Object
	texts  []words.Phrase
}

// Of returns the change that went to u. values are those that the caller set,
// under the site's names for them.
func Of(u *url.URL, values jsontree.Object) Change {
	return Change{url: u, values: values, texts: textsOf(values)}
}

// A Kind is how a change ended, as far as one answer shows.
type Kind int

// The kinds.
const (
	Accepted Kind = iota // nothing speaks against the status
	Doubtful
	Refused
)

// A Verdict is a [Kind] and its grounds.
type Verdict struct {
	Kind   Kind
	Reason string // one of the Reason constants, or ""
	Why    string // a clause in itda's words
	Said   string // the site's words, not yet redacted
	// Question is how the site asks whether one is sure, and Yes is what agrees to that, or nil.
	Question string
	Yes      *form.Submission
	// IsSilent says that an accepted page shows neither what was sent nor a word of success.
	IsSilent bool
}

// The reasons that programs can branch on.
const (
	ReasonConflict     = "conflict"     // someone else changed the record
	ReasonPreview      = "preview"      // the site only showed what it would save
	ReasonConfirmation = "confirmation" // the site asks whether one is sure
	ReasonSignIn       = "sign_in"      // the answer looks like a way to a sign-in
	ReasonUnclear      = "unclear_answer"
)

func doubt(why, said string) Verdict {
	return Verdict{Kind: Doubtful, Reason: ReasonUnclear, Why: why, Said: said}
}

// textsOf returns the words of each value that is more than a number or a flag.
func textsOf(values jsontree.Object) []words.Phrase {
	var texts []words.Phrase
	jsontree.Walk(values, func(_ string, v jsontree.Value) {
		if s, ok := v.(jsontree.String); ok && len(s) > 2 && strings.ContainsFunc(string(s), unicode.IsLetter) {
			texts = append(texts, words.Of(string(s)))
		}
	})
	return texts
}

// mainText returns the longest of the texts, or an empty phrase.
func (c Change) mainText() words.Phrase {
	var longest words.Phrase
	for _, text := range c.texts {
		if len(text) > len(longest) {
			longest = text
		}
	}
	return longest
}

// holds reports whether part is in whole, as whole words.
func holds(whole, part words.Phrase) bool {
	return !part.IsEmpty() && strings.Contains(string(whole), string(part))
}

// ownWords returns line without the texts of the change, or nothing if it is
// itself a part of one.
func (c Change) ownWords(line string) words.Phrase {
	said := words.Of(line)
	for _, text := range c.texts {
		if holds(text, said) {
			return ""
		}
		said = words.Phrase(strings.ReplaceAll(string(said), string(text), " "))
	}
	return said
}

// JudgeOther is the verdict on an answer that says nothing but its status.
func (c Change) JudgeOther() Verdict {
	if c.MustRedirect {
		return doubt("it did not redirect, as the definition says that a success does", "")
	}
	return Verdict{}
}
