package request_test

import (
	"testing"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/setup/request"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/store"
)

func TestAnAnswerIsUsedOnceAndOnlyForWhatWasShown(t *testing.T) {
	ctx, clock := t.Context(), &clocktest.Clock{}
	db, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	requests, err := request.NewStore(db, clock)
	if err != nil {
		t.Fatal(err)
	}
	ask := func(line, binding string) string {
		t.Helper()
		r, err := requests.Ask(ctx, request.Review{Kind: request.Extend, Site: "wiki", Lines: []string{line}}, binding)
		if err != nil {
			t.Fatal(err)
		}
		return r.ID
	}
	want := func(what string, err error, code types.Code) {
		t.Helper()
		if types.CodeOf(err) != code {
			t.Errorf("%s: got %v, want %s", what, err, code)
		}
	}
	answer := func(id string, yes bool) error {
		_, err := requests.Answer(ctx, id, yes, "")
		return err
	}

	id := ask("+ list-pages", "v1")
	want("before an answer", requests.Use(ctx, id), types.NeedsConfirmation)
	want("a yes", answer(id, true), types.OK)
	want("other lines", requests.Use(ctx, ask("+ delete-page", "v1")), types.NeedsConfirmation)
	want("another definition", requests.Use(ctx, ask("+ list-pages", "v2")), types.NeedsConfirmation)
	want("the same again", requests.Use(ctx, ask("+ list-pages", "v1")), types.OK)
	want("a second use", requests.Use(ctx, id), types.ApprovalExpired)

	id = ask("+ list-pages", "v1")
	want("a yes", answer(id, true), types.OK)
	want("taking it back", answer(id, false), types.OK)
	want("a yes after a no", answer(id, true), types.Declined)
	want("after a no", requests.Use(ctx, id), types.Declined)

	id = ask("+ list-pages", "v1")
	want("a yes", answer(id, true), types.OK)
	want("waiting", clock.Sleep(ctx, approval.Lifetime), types.OK)
	want("too late", requests.Use(ctx, id), types.ApprovalExpired)
	if waiting, err := requests.Waiting(ctx); len(waiting) > 0 || err != nil {
		t.Errorf("%v still wait: %v", waiting, err)
	}
}
