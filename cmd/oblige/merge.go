package main

import (
	"github.com/spf13/cobra"

	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/source"
)

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge RESULT...",
		Short: "Join the shards of a check into one result",
		Long: `Merge joins the --json results of all the shards of one check. It gives what the
unsharded check gives, and is the one to judge vacuity. A shard that is missing,
repeated or of another campaign is an error.`,
		Example: `  oblige check --shard 0/2 --json > shard-0.json
  oblige check --shard 1/2 --json > shard-1.json
  oblige merge shard-*.json`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: resultFiles,
	}
	out, cases := addOutputFlags(cmd), addSaveFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		var shards []*props.Result
		for _, file := range files {
			shard, err := read(cmd, file, props.ReadResult)
			if err != nil {
				return err
			}
			if shard.Shard == nil {
				return &source.Error{File: file, Cause: "not the result of a check with --shard"}
			}
			shards = append(shards, shard)
		}
		r, err := props.Merge(shards...)
		if err != nil {
			return err
		}
		return conclude(cmd, out, cases, r)
	}
	return cmd
}
