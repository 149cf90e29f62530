package gate_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
)

// Programs that open one data directory share a pace, with each other and with
// itda, through clients of their own.
func ExampleGate_Transport() {
	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	home, _ := os.MkdirTemp("", "itda") // use itda's, which `itda doctor` prints
	defer os.RemoveAll(home)

	program := func(addresses *guard.Guard) types.Code {
		db, err := store.Open(home)
		if err != nil {
			log.Fatal(err)
		}
		defer db.Close()
		turns, err := gate.Open(db, clock.System{})
		if err != nil {
			log.Fatal(err)
		}
		client := http.Client{Transport: turns.Transport(&http.Transport{DialContext: addresses.DialContext})}
		resp, err := client.Get(site.URL)
		if err == nil {
			_ = resp.Body.Close() // this ends the turn
		}
		return types.CodeOf(err)
	}

	start := time.Now()
	fmt.Println(program(&guard.Guard{AllowPrivate: true}))
	fmt.Println(program(&guard.Guard{}))
	fmt.Println("the second waited:", time.Since(start) >= gate.Interval)
	// Output:
	// ok
	// local_target
	// the second waited: true
}
