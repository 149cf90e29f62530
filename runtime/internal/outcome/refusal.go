package outcome

import (
	"slices"

	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
)

// The answers here are those that a read would take for a refusal by their looks.

func mayBeSignIn(why string) Verdict { return Verdict{Kind: Doubtful, Reason: ReasonSignIn, Why: why} }

// JudgeSignInPage reads a page that seems to ask for a sign-in. Only a sign-in
// form is hard evidence, and not beside the new record or a word of success.
func (c Change) JudgeSignInPage(p *page.Page) Verdict {
	verdict := mayBeSignIn("its answer seems to ask for a sign-in")
	a := c.read(p)
	if form.FindSignIn(p) != nil && !a.succeeded && !a.showsMainText() {
		verdict.Kind = Refused
	}
	return verdict
}

// JudgeSignInJSON reads JSON that has a word such as "session_expired".
func (c Change) JudgeSignInJSON(answer jsontree.Value) Verdict {
	object, _ := answer.(jsontree.Object)
	isEcho := func(m jsontree.Member) bool {
		sent, wasSent := c.values.Get(m.Key)
		return wasSent && jsontree.Text(sent) == jsontree.Text(m.Value)
	}
	verdict := mayBeSignIn("its answer seems to ask for a sign-in")
	switch others := slices.DeleteFunc(slices.Clone(object), isEcho); {
	case slices.ContainsFunc(others, SaysFailure):
		verdict.Kind = Refused
	case len(others) < len(object):
		return c.JudgeJSON(others)
	}
	return verdict
}

// JudgeChallenge reads a page that looks like a challenge, as a record called
// "Security check" does.
func (c Change) JudgeChallenge(p *page.Page) Verdict {
	if a := c.read(p); a.succeeded || a.isNamedByCaller() {
		return c.JudgePage(p)
	}
	return doubt("its answer looks like a challenge page", "")
}
