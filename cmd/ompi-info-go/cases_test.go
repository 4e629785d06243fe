package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestCases(t *testing.T) {
	data, err := os.ReadFile("testdata/mca-params.json")
	if err != nil {
		t.Fatal(err)
	}
	var corpus struct {
		Cases []struct {
			Name, File, Param, Want string
			Env                     map[string]string
		}
	}
	if err := json.Unmarshal(data, &corpus); err != nil || len(corpus.Cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	sharedMemory := regexp.MustCompile(`\b(sm|vader)\b`)
	for _, c := range corpus.Cases {
		t.Run(c.Name, func(t *testing.T) {
			framework, _, _ := strings.Cut(c.Param, "_")
			cmd := info(t, map[string]string{userFile: c.File}, "--param", framework, "all", "--level", "9", "--parsable")
			for name, value := range c.Env {
				cmd.Setenv(name + "=" + value)
			}
			if c.Want == "error" {
				cmd.Run().Exits(1, userFile+":1: ").Prints()
				return
			}
			shows(t, cmd.Run().OK(), ":param:"+c.Param+":value:"+sharedMemory.ReplaceAllString(c.Want, "shm")+"\n")
		})
	}
}
