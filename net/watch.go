package net

import (
	"context"
	"iter"
	"time"

	"github.com/itda-go/itda/types/screen"
)

// stepLimit is the time for a watched page to load, and for each step on it.
const stepLimit = 2 * time.Minute

// Watch loads a page in the hidden browser, from which only reads get out. Once
// its scripts have drawn it, use may look at it and work its controls. If the site
// gives no page, use is not called.
func (c *Client) Watch(ctx context.Context, req *Request, use func(*Tab)) error {
	if c.browserAgent(ctx) == "" {
		return noBrowser()
	}
	tab := &Tab{}
	nextStep, stop := iter.Pull(func(yield func(*screen.Step) bool) {
		tab.take = yield
		use(tab)
	})
	defer stop()
	watched := *req
	watched.Trial, watched.Timeout = true, stepLimit
	watched.next = func(shown *screen.Screen, cookies Jar) *screen.Step {
		tab.Screen, tab.Cookies = shown, cookies
		step, _ := nextStep()
		return step
	}
	_, err := c.readBy(ctx, ByWatch, &watched, func(*Response) error { return nil })
	return err
}

// A Tab is a page that is being watched.
type Tab struct {
	*screen.Screen     // as the last step left it
	Cookies        Jar // all that the browser holds for the site

	take func(*screen.Step) bool
}

// Do takes a step, and waits until the page is quiet again. It returns false if the
// page has gone.
func (t *Tab) Do(step screen.Step) bool { return t.take(&step) }

func (r *pageRules) Next(shown *screen.Screen, cookies Jar) *screen.Step {
	if r.x.req.next == nil || r.limited.Load() != nil {
		return nil
	}
	r.x.timer.Stop() // a person may be asked something
	defer r.x.timer.Reset(r.x.limit())
	return r.x.req.next(shown, cookies)
}
