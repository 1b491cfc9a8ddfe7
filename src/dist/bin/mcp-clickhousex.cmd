@echo off
rem Starts the server on the Java beside it.
setlocal
set "root=%~dp0.."
if not exist "%root%\runtime\bin\java.exe" (
  echo mcp-clickhousex: Java is missing. Keep the unpacked folder whole, and put its bin folder on the PATH. 1>&2
  exit /b 1
)

rem Java rejects the cache unless the JAR has the time that it had in the build, which npm and zip do not keep.
rem PowerShell is slow to start, so a file marks the JAR as done.
set "jar=%root%\lib\mcp-clickhousex.jar"
set "done=%root%\lib\@jar.digest@.dated"
if not exist "%done%" (
  (type nul >"%done%") 2>nul
  if exist "%done%" "%SystemRoot%\System32\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -Command ^
    "[IO.File]::SetLastWriteTimeUtc($env:jar, [DateTimeOffset]::FromUnixTimeSeconds(@jar.seconds@).UtcDateTime)" <nul >nul 2>nul
)

set "options=jvm.options"
rem Not with "for", whose list would end at a bracket in a path.
:next
if "%~1"=="--http" set "options=http.options"
if "%~1"=="--sse" set "options=http.options"
shift
if not "%~1"=="" goto next

"%root%\runtime\bin\java.exe" "@%root%\lib\%options%" "-XX:AOTCache=%root%\lib\startup.aot" -jar "%jar%" %*
exit /b %errorlevel%
