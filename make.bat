@echo off
rem The Makefile's demo, serve and test, for Windows.
setlocal
cd /d "%~dp0"
if not exist .venv\installed (
    py -3.14 -m venv .venv || exit /b 1
    .venv\Scripts\pip install -e ".[dev]" || exit /b 1
    type nul > .venv\installed
)
if "%1"=="test" (
    .venv\Scripts\playwright install chromium && .venv\Scripts\pytest
) else (
    .venv\Scripts\woodcore %*
)
exit /b %errorlevel%
