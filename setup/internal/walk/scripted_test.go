package walk_test

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
)

func TestAMenuThatOnlyScriptsDrawIsFollowed(t *testing.T) {
	site := withTasks("", func(path string, query url.Values) string {
		if path == "/tasks" {
			return table("tasks", taskRow, query)
		}
		return `<script src=/menu.js></script><h1>Welcome</h1><p>` + strings.Repeat("The tide comes in at noon. ", 5) +
			`See <a href=/a>this</a>, <a href=/b>that</a> and <a href=/c>the other</a>.`
	})
	w := site.newWalk(t, "/", webpage.Front)
	w.Open = func(ctx context.Context, l explore.Lead) (*net.Response, error) {
		if site.menu = ""; l.Kind == explore.Forms {
			site.menu = `<a href=/tasks>Tasks</a><a href=/logout>Log out</a>`
		}
		return site.open(ctx, l)
	}
	if preview := w.Preview(true); !slices.Contains(preview, "the menu that the page's scripts draw") {
		t.Errorf("the person is told only of %q", preview)
	}
	found, _ := w.Run(t.Context())
	wantActions(t, draftOf(t, found), "list-tasks get-task")
	site.wantNeverAsked(t, "logout")
}
