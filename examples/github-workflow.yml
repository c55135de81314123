# Harvests a site every morning, and commits records.csv when it has changed. In a repository of your own:
#   1. Save this file as .github/workflows/harvest.yml.
#   2. Commit the tarball that `npm pack` makes in a clone of deeptrawl, at the top of the repository.
#   3. Set the repository variable HARVEST_URL to the address of the search form.
name: Harvest

on:
  schedule:
    - cron: '17 6 * * *'
  workflow_dispatch:

permissions:
  contents: write

concurrency: harvest

jobs:
  harvest:
    # This image comes with Chrome.
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm install --global ./deeptrawl-*.tgz

      # The store keeps the order of the rows and what was learned. Without it, the harvest starts afresh.
      - uses: actions/cache@v4
        with:
          path: deeptrawl-out
          key: deeptrawl-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: deeptrawl-

      - name: Harvest, and fail unless it is complete
        env:
          URL: ${{ vars.HARVEST_URL }}
        run: deeptrawl harvest "$URL" --require complete --min-records 1

      - name: Commit the table if it changed
        run: |
          deeptrawl export --format csv --bare --to records.csv
          git add records.csv
          if git diff --cached --quiet; then exit 0; fi
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --message 'Update the records'
          git push
