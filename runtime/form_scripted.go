package runtime

import (
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// fetch finds the form on its page. That is also drawn in the hidden browser if the
// definition says so, or if saving it as it comes would surely lose a value.
func (f *formChange) fetch(ctx context.Context) (*net.Response, error) {
	if f.isRehearsed { // its scripts put back whatever they take out
		return f.read(ctx, true)
	}
	resp, err := f.read(ctx, false)
	isSure := func(field form.Scripted) bool { return field.IsSure }
	if err != nil || !f.isScripted && !slices.ContainsFunc(f.unreadFields(f.given), isSure) {
		return resp, err
	}
	plain := *f
	drawn, err := f.read(ctx, true)
	if err == nil && plain.found == nil {
		plain.found = f.found.AsItCame(plain.shown)
	}
	if err == nil && plain.found != nil {
		f.found, err = plain.found.KeptIn(f.found)
	}
	if err != nil && !f.isScripted {
		*f = plain // the review refuses what that would lose
		return resp, nil
	}
	return drawn, err
}

func (f *formChange) read(ctx context.Context, isDrawn bool) (*net.Response, error) {
	req := f.call.outgoing(f.page)
	req.Direct = !isDrawn // its token may be good only for the connection that the change takes
	req.DrawsForms, f.isDrawn = isDrawn, isDrawn
	return f.call.Net.Read(ctx, req, f.find)
}

// unreadFields returns the fields that scripts may yet fill in, less those in set.
func (f *formChange) unreadFields(set jsontree.Object) []form.Scripted {
	return slices.DeleteFunc(f.found.FilledByScripts(), func(field form.Scripted) bool {
		isSet := slices.ContainsFunc(set, func(input jsontree.Member) bool { return f.fieldOf(input.Key) == field.Name })
		return isSet || f.isRehearsed || f.isDrawn && !field.IsLate
	})
}

// refuseLoss fails if the form would save over a record with a field empty that
// surely has a value in a browser.
func (f *formChange) refuseLoss(unread []form.Scripted) error {
	var names []string
	areInputs := true
	for _, field := range unread {
		if !field.IsSure {
			continue
		}
		if i := slices.IndexFunc(f.inputs, func(p spec.Pair) bool { return p.Value == field.Name }); i >= 0 {
			names = append(names, f.inputs[i].Name)
		} else {
			names, areInputs = append(names, field.Name), false
		}
	}
	if names == nil || !f.found.Overwrites(f.pressed) {
		return nil
	}
	listed := text.Line(f.call.redactor.Text(strings.Join(names, ", ")), 400)
	const format = "the page's scripts fill in %s, and itda does not run them, so this would clear what the record has there"
	err := types.Errorf(types.BadRequest, format, listed)
	if !areInputs {
		return err.Fix("make this change in a browser, since the action has no input for some of them; nothing was sent")
	}
	return err.Fix("also give %s: the value to keep, or an empty one to clear it; nothing was sent", listed)
}
