name: Publish the leaderboards

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: leaderboards

jobs:
  play:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make setup
      # The stores hold the seed, so they are never cached: pull requests can read main's caches.
      - name: make leaderboards
        run: |
          : "${MK_TOURNEY_SEED:?Add the repository secret MK_TOURNEY_SEED: see docs/publishing.md}"
          echo "::stop-commands::$(openssl rand -hex 16)"  # a bot's text must stay text in the log
          make leaderboards
        env:
          MK_TOURNEY_SEED: ${{ secrets.MK_TOURNEY_SEED }}
      - run: make site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  deploy:
    needs: play
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
