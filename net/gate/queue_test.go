package gate_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/store"
)

// openAt opens the gate of a data directory, as each process does for itself.
func openAt(t *testing.T, home string) *gate.Gate {
	db, err := store.Open(home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	g, err := gate.Open(db, &clocktest.Clock{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// awaitPlaces returns the places in home's queue, once there are n.
func awaitPlaces(home string, n int) []string {
	for ; ; time.Sleep(time.Millisecond) {
		if places, _ := filepath.Glob(filepath.Join(home, "locks", "queue-*", "*")); len(places) == n {
			return places
		}
	}
}

func TestTurnsGoInTheOrderOfArrival(t *testing.T) {
	const waiters, givesUp = 20, 7
	home, ticket := t.TempDir(), gate.Ticket{URL: to("example.com")}
	gates := []*gate.Gate{openAt(t, home), openAt(t, home)}
	first, _ := gates[0].Take(t.Context(), ticket)
	early := gate.Arrived(t.Context())
	impatient, giveUp := context.WithCancel(t.Context())

	served := make(chan int, waiters)
	var all sync.WaitGroup
	wait := func(ctx context.Context, number int) {
		all.Go(func() {
			if turn, err := gates[number%2].Take(ctx, ticket); err == nil {
				served <- number
				turn.Release()
			}
		})
	}
	for number := 1; number < waiters; number++ {
		if number == givesUp {
			wait(impatient, number)
		} else {
			wait(t.Context(), number)
		}
		awaitPlaces(home, number)
	}
	wait(early, 0) // it came first, and asks last
	awaitPlaces(home, waiters)
	giveUp()
	awaitPlaces(home, waiters-1)
	first.Release()
	all.Wait()

	close(served)
	var order []int
	for number := range served {
		order = append(order, number)
	}
	if !slices.IsSorted(order) || len(order) != waiters-1 {
		t.Errorf("the turns went to %v", order)
	}
}

func TestADeadProcessHoldsNoPlace(t *testing.T) {
	home, ticket := t.TempDir(), gate.Ticket{URL: to("example.com")}
	g := openAt(t, home)
	first, _ := g.Take(t.Context(), ticket)
	var waiter sync.WaitGroup
	waiter.Go(func() { pass(t, g, ticket, types.OK) })
	place := awaitPlaces(home, 1)[0]
	first.Release()
	waiter.Wait()

	// A kill leaves the file, and takes its lock.
	if err := os.WriteFile(place, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	pass(t, g, ticket, types.OK)
	if err := os.Chtimes(place, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	pass(t, g, ticket, types.OK)
	if _, err := os.Stat(place); err == nil {
		t.Error("its file stays for ever")
	}
}

func TestOnlySoManyTransfersStepAside(t *testing.T) {
	g, ticket := openAt(t, t.TempDir()), gate.Ticket{URL: to("example.com")}
	var turns []*gate.Turn
	for range gate.MaxTransfers + 1 {
		turn, err := g.Take(t.Context(), ticket)
		if err != nil {
			t.Fatal(err)
		}
		turn.StepAside()
		turns = append(turns, turn)
	}
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := g.Take(brief, ticket); types.CodeOf(err) != types.Timeout {
		t.Errorf("a turn after the last transfer gets %v", err)
	}
	for _, turn := range turns {
		turn.Release()
	}
	pass(t, g, ticket, types.OK)
}
