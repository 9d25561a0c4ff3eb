import { looseName } from '../names.ts';

/** Distributions whose modules are named otherwise, as `distribution:modules`. */
const RENAMED = `pyyaml:yaml pillow:pil beautifulsoup4:bs4 scikit_learn:sklearn scikit_optimize:skopt
  opencv_python:cv2 opencv_python_headless:cv2 opencv_contrib_python:cv2 attrs:attr protobuf:google grpcio:grpc
  grpcio_tools:grpc_tools pycryptodome:crypto pycryptodomex:cryptodome pycrypto:crypto mysqlclient:mysqldb pymupdf:fitz
  djangorestframework:rest_framework djangorestframework_simplejwt:rest_framework_simplejwt django_filter:django_filters
  django_cors_headers:corsheaders dnspython:dns pywin32:win32api,win32com,win32con,win32gui,pywintypes,pythoncom
  pygobject:gi biopython:bio pymongo:bson,gridfs matplotlib:mpl_toolkits,pylab apache_airflow:airflow pytorch:torch
  markdown_it_py:markdown_it msgpack_python:msgpack pyopenssl:openssl python_levenshtein:levenshtein ipython:ipython
  imbalanced_learn:imblearn pyside6:shiboken6 wxpython:wx pytelegrambotapi:telebot fonttools:fonttools pysocks:socks
  speechrecognition:speech_recognition google_api_python_client:googleapiclient,apiclient pytest:_pytest,py cairocffi:cairo`;

/** What a distribution always brings with it, and code imports without declaring. */
const BROUGHT = `flask:werkzeug,jinja2,click,itsdangerous,markupsafe,blinker fastapi:starlette,pydantic,anyio django:asgiref,sqlparse
  pandas:numpy,dateutil,pytz requests:urllib3,certifi,idna boto3:botocore,dateutil scipy:numpy matplotlib:numpy,pil
  scikit_learn:numpy,scipy,joblib typer:click,rich httpx:anyio,httpcore,certifi pydantic:pydantic_core,annotated_types
  flask_sqlalchemy:sqlalchemy sqlmodel:sqlalchemy,pydantic alembic:sqlalchemy celery:kombu seaborn:matplotlib,pandas,numpy
  openai:httpx,pydantic anthropic:httpx,pydantic mcp:httpx,pydantic,anyio transformers:numpy,tqdm,huggingface_hub,tokenizers
  tensorflow:keras,numpy torchvision:torch,numpy,pil opencv_python:numpy streamlit:pandas,numpy aiohttp:yarl,multidict
  pydantic_settings:pydantic,dotenv jinja2:markupsafe pytest:packaging,pluggy langchain:langchain_core,pydantic motor:pymongo,bson`;

const PAIRS = new Set(
  `${RENAMED} ${BROUGHT}`.split(/\s+/).flatMap((row) => {
    const [name, modules = ''] = row.split(':');
    return modules.split(',').map((module) => `${name}:${module}`);
  }),
);

/** Whether installing the distribution may make the top-level module importable. In doubt it does. */
export function provides(distribution: string, module: string): boolean {
  const [name, wanted] = [looseName(distribution), looseName(module)];
  if (PAIRS.has(`${name}:${wanted}`)) return true;
  // python-dateutil gives `dateutil`, google-cloud-storage `google`, PyJWT `jwt`, GitPython `git`.
  const joined = name.replaceAll('_', '');
  const forms = [
    joined,
    joined.replace(/^py(?:thon)?/, ''),
    joined.replace(/py(?:thon)?$|\d+$/, ''),
    joined.replace(/^scikit/, 'sk'),
  ];
  return `_${name}_`.includes(`_${wanted}_`) || forms.includes(wanted.replaceAll('_', ''));
}
