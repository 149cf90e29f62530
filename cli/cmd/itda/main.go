// Command itda turns the websites you use into typed actions for an AI agent.
package main

import "github.com/itda-go/itda/cli"

func main() { cli.Main() }
